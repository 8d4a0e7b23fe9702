//! Seeded properties of naming, encoding and loading.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::fixture::{Api, FORM, items, json_body, names, parameter, quoted, schema, text};
use crate::support::{Ocli, Server, description};

fn pick<'a, T>(rng: &mut Rng, from: &'a [T]) -> &'a T {
    &from[rng.usize(..from.len())]
}

/// Operations by path and method, from few enough words that many want one name.
fn operations(rng: &mut Rng, count: usize) -> Vec<((String, &'static str), Value)> {
    const SEGMENTS: [&str; 14] = [
        "v1", "v2", "api", "pets", "Pets", "pet_s", "{id}", "{name}", "cancel", "list", "a.json", "用户", "-", "x:run",
    ];
    const IDS: [&str; 8] = ["getPet", "get_pet", "pets/list", "pets.list", "Pets_List", "update", "删除", "?"];
    let mut found = BTreeMap::new();
    while found.len() < count {
        let path: String = (0..rng.usize(1..4)).map(|_| format!("/{}", pick(rng, &SEGMENTS))).collect();
        let operation = if rng.bool() { json!({"operationId": pick(rng, &IDS)}) } else { json!({}) };
        found.insert((path, *pick(rng, &["get", "post", "put", "delete"])), operation);
    }
    let mut found: Vec<_> = found.into_iter().collect();
    rng.shuffle(&mut found);
    found
}

fn describing(operations: &[((String, &str), Value)]) -> Value {
    let mut paths = json!({});
    for ((path, method), operation) in operations {
        paths[path][method] = operation.clone();
    }
    description(paths)
}

#[test]
fn names_are_unique_kebab_case_and_do_not_depend_on_order() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let mut operations = operations(rng, 150);
        let names = Api::new(&describing(&operations)).names();
        assert_eq!(names.values().collect::<BTreeSet<_>>().len(), operations.len(), "seed {seed}");
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
        for name in names.values() {
            assert!(name.split(['.', '-']).all(is_word), "seed {seed}: {name}");
        }
        rng.shuffle(&mut operations);
        assert_eq!(Api::new(&describing(&operations)).names(), names, "seed {seed}");
    }
}

#[test]
fn names_stay_with_their_operations_through_updates() {
    // An operation whose placeholders or version changed is still the same one.
    let essence = |key: &str| key.replace("{name}", "{id}").replace("/v1", "").replace("/v2", "");
    for seed in 0..5 {
        let rng = &mut Rng::with_seed(seed);
        let mut operations = operations(rng, 120);
        let api = Api::new(&describing(&operations[..60]));
        let (mut before, mut owners) = (BTreeMap::new(), BTreeMap::new());
        for _ in 0..4 {
            let names = api.names();
            assert_eq!(names.values().collect::<BTreeSet<_>>().len(), 60, "seed {seed}");
            for (key, name) in &names {
                assert_eq!(before.get(key).unwrap_or(name), name, "seed {seed}: {key}");
                assert_eq!(*owners.entry(name.clone()).or_insert(essence(key)), essence(key), "seed {seed}: {name}");
            }
            before = names;
            rng.shuffle(&mut operations);
            api.update(&describing(&operations[..60]));
        }
    }
}

fn awkward_text(rng: &mut Rng) -> String {
    let letters: Vec<char> = "ab1 /?#&=+%;,.:|[]{}\"'\\<>@$~*-é名😀".chars().collect();
    let mut text: String = (0..rng.usize(1..8)).map(|_| *pick(rng, &letters)).collect();
    text += *pick(rng, &["x", "%2F", "%zz", "+"]);
    text
}

fn decoded(text: &str) -> String {
    let pair = format!("={}", text.replace('+', "%2B").replace('&', "%26"));
    url::form_urlencoded::parse(pair.as_bytes()).next().unwrap().1.into_owned()
}

#[test]
fn every_value_decodes_back_to_what_was_given() {
    let parameters = json!([
        parameter("p", "path", "string"),
        {"name": "m", "in": "path", "style": "matrix", "schema": {"type": "array"}},
        parameter("q", "query", "string"),
        {"name": "list", "in": "query", "explode": false, "schema": {"type": "array"}},
        {"name": "deep", "in": "query", "style": "deepObject", "schema": {"type": "object"}},
        parameter("c", "cookie", "string"),
    ]);
    let body = json!({"content": {FORM: {"schema": {"properties": {"f": {"type": "string"}}}}}});
    let api = Api::with_paths(
        json!({"/{p}/{m}": {"post": {"operationId": "x", "parameters": parameters, "requestBody": body}}}),
    );
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let [a, b] = [(); 2].map(|()| awkward_text(rng));
        let (one, both, deep) = (quoted(&a), quoted(&json!([a, b]).to_string()), quoted(&json!({&a: b}).to_string()));
        let request =
            api.sends(&format!("run x --p={one} --m={both} --q={one} --list={both} --deep={deep} --c={one} --f={one}"));
        let split = |list: &str| list.split(',').map(decoded).collect::<Vec<_>>();
        let [_, path, matrix] = request.path().split('/').collect::<Vec<_>>()[..] else { panic!("{request:?}") };
        assert_eq!(decoded(path), a);
        assert_eq!(split(matrix.strip_prefix(";m=").unwrap()), [&*a, &b]);
        assert_eq!(request.pairs().len(), 3, "{request:?}");
        assert_eq!(request.query("q").unwrap(), a);
        assert_eq!(split(request.target.split('&').find_map(|pair| pair.strip_prefix("list=")).unwrap()), [&*a, &b]);
        assert_eq!(request.query(&format!("deep[{a}]")).unwrap(), b);
        assert_eq!(decoded(request.header("cookie").unwrap()), format!("c={a}"));
        assert_eq!(url::form_urlencoded::parse(&request.body).collect::<Vec<_>>(), [("f".into(), a.into())]);
    }
}

fn rich_description() -> Value {
    let ids = json!({"type": "array", "minItems": 1, "items": {"enum": [1, 2]}});
    let list = json!({"name": "ids", "in": "query", "required": true, "style": "form", "schema": ids});
    let pet = json_body(schema("Pet"));
    let upload = json!({"multipart/form-data": {
        "schema": {"required": ["note"], "properties": {"note": {"type": "string", "minLength": 2}}},
        "encoding": {"note": {"contentType": "text/plain"}},
    }});
    json!({
        "openapi": "3.1.0",
        "servers": [{"url": "/{v}", "variables": {"v": {"default": "v1"}}}],
        "security": [{"key": []}],
        "paths": {"/pets/{id}": {
            "parameters": [parameter("id", "path", "string"), list],
            "put": {"operationId": "putPet", "requestBody": pet, "responses": {"200": pet}},
            "post": {"summary": "Upload", "requestBody": {"required": true, "content": upload}},
        }},
        "components": {
            "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
            "schemas": {
                "Pet": {
                    "required": ["kind", "age"],
                    "properties": {
                        "kind": {"type": "string", "pattern": "^c.t$"},
                        "age": {"type": "integer", "minimum": 1, "multipleOf": 2},
                    },
                    "discriminator": {"propertyName": "kind", "mapping": {"cat": "Cat"}},
                },
                "Cat": {"allOf": [schema("Pet"), {"properties": {"friend": {"oneOf": [schema("Pet"), true]}}}]},
            },
        },
    })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten().map(|(key, child)| (key.replace('/', "~1"), child));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child));
    fields
        .chain(items)
        .flat_map(|(step, child)| pointers(child, &format!("{at}/{step}")))
        .chain([at.to_owned()])
        .collect()
}

fn mutate(document: &mut Value, rng: &mut Rng) {
    let places = pointers(document, "");
    let (place, other) = (pick(rng, &places), pick(rng, &places));
    let odd =
        json!([null, true, -1, 0, 1e308, u64::MAX, "", "{", "名/}{", [], [[]], [null], {}, {"$ref": "#"}, {"$ref": 1}]);
    let replacement = match rng.u8(..4) {
        0 => document.pointer(other).unwrap().clone(),
        1 => json!({"$ref": format!("#{other}")}),
        _ => pick(rng, items(&odd)).clone(),
    };
    *document.pointer_mut(place).unwrap() = replacement;
}

#[test]
fn a_mutated_description_works_or_is_refused_and_never_crashes() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    for seed in 0..50 {
        let (rng, mut document) = (&mut Rng::with_seed(seed), rich_description());
        (0..4).for_each(|_| mutate(&mut document, rng));
        ocli.write("t.json", document.to_string());
        let attempt = |line: &str| {
            let run = ocli.run(&format!("--spec t.json --base-url {} {line}", server.url()));
            let is_sound = run.code == 0 || run.code == 2 && run.report()["error"].is_string();
            assert!(is_sound, "seed {seed}, {line}: exit {}, {}\n{document}", run.code, run.stderr);
            (run.code == 0).then_some(run)
        };
        let Some(listing) = attempt("schema --all") else { continue };
        for name in names(&listing.json()).values() {
            attempt(&format!("run {name} --help"));
            let Some(schema) = attempt(&format!("schema {name}")).map(|run| run.json()) else { continue };
            let example: Vec<_> = items(&schema["example"]).iter().map(|word| quoted(text(word))).collect();
            attempt(&format!("run {name} --mock {}", example.join(" ")));
        }
    }
}
