//! Seeded mutation of descriptions, shortcuts and command lines: nothing may panic, hang or be sent.
//! Each test runs a few hundred cases, or as many as fit in `OCLI_FUZZ_SECONDS`.

use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::Server;
use crate::survey::Survey;

const PETS: &str = include_str!("../docs/examples/openapi.yaml");
const SWAGGER: &str = r##"{"swagger":"2.0","basePath":"/v1","consumes":["multipart/form-data"],
"securityDefinitions":{"k":{"type":"apiKey","in":"query","name":"key"}},"security":[{"k":[]}],
"paths":{"/a/{id}:go":{"parameters":[{"name":"id","in":"path","type":"array","items":{"type":"integer"}}],
"post":{"parameters":[{"name":"f","in":"formData","type":"file"}],"responses":{"200":{"schema":{"$ref":"#/definitions/A"}}}},
"put":{"parameters":[{"name":"b","in":"body","required":true,"schema":{"$ref":"#/definitions/A"}}]}}},
"definitions":{"A":{"required":["a","s"],"discriminator":"s","properties":{"a":{"type":"array","items":{"$ref":"#/definitions/A"}},
"s":{"type":"string","pattern":"^[a-z]{3}$"},"n":{"oneOf":[{"type":"number","minimum":1},{"enum":["x"]}]}}}}}"##;
const KEYS: &str = "$ref allOf oneOf anyOf not items properties additionalProperties required type enum const default \
    example examples format pattern minimum maximum exclusiveMinimum multipleOf minLength maxLength minItems maxItems \
    uniqueItems minProperties discriminator nullable readOnly style explode in name content schema servers security \
    operationId summary description x-ocli-name x-ocli-paging parameters requestBody get delete call params body result";
const TEXTS: [&str; 32] = [
    "",
    " ",
    "#",
    "#/",
    "#/paths",
    "#/components/schemas/Pet",
    "#/definitions/A",
    "string",
    "array",
    "object",
    "integer",
    "number",
    "header",
    "path",
    "deepObject",
    "date-time",
    "binary",
    "{",
    "}{",
    "/{a}{",
    "a.b",
    "..",
    "--help",
    "+",
    "小白é",
    "\u{1b}[2J\n",
    "(a*)*[",
    "a{99999}",
    "%",
    "99999999999999999999",
    "$flags.x[",
    "+1w",
];

/// `case` tells whether its input still worked. Unless some do and some do not, the mutations test nothing.
fn fuzz(quick_cases: u64, case: impl Fn(&mut Rng) -> bool) {
    const SLOWEST: Duration = Duration::from_secs(20);
    let seconds = std::env::var("OCLI_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap());
    let (start, mut seed, mut worked, mut failed) = (Instant::now(), 0, 0, Vec::new());
    while seconds.map_or(seed < quick_cases, |seconds| start.elapsed().as_secs() < seconds) {
        let began = Instant::now();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        if outcome.is_err() || began.elapsed() > SLOWEST {
            println!("seed {seed} failed after {:?}", began.elapsed());
            failed.push(seed);
        }
        worked += u64::from(outcome.is_ok_and(|has_worked| has_worked));
        seed += 1;
    }
    println!("{seed} cases, of which {worked} still worked");
    assert!((seed / 25..seed).contains(&worked), "{worked} of {seed} mutated inputs still worked");
    assert!(failed.is_empty(), "{} seeds failed, the first {}", failed.len(), failed[0]);
}

fn node<'a>(rng: &mut Rng, value: &'a mut Value) -> &'a mut Value {
    let size = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    if size == 0 || rng.u8(..7) == 0 {
        return value;
    }
    let child = match value {
        Value::Array(items) => &mut items[rng.usize(..size)],
        other => other.as_object_mut().unwrap().values_mut().nth(rng.usize(..size)).unwrap(),
    };
    node(rng, child)
}

fn mutate_text(rng: &mut Rng, text: &str) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let start = rng.usize(..=letters.len());
    let end = letters.len().min(start + rng.usize(..4));
    letters.splice(start..end, rng.choice(TEXTS).unwrap().chars());
    letters.into_iter().collect()
}

/// Mostly changes to the tree, which reach past the parser, and sometimes to the text.
fn mutate(rng: &mut Rng, text: &str) -> String {
    if rng.u8(..8) == 0 {
        return mutate_text(rng, text);
    }
    let mut root = ocli::json::parse_file(text.as_bytes()).unwrap();
    for _ in 0..rng.usize(1..5) {
        let odd = json!([null, true, 0, -1, 0.5, 1e308, i64::MIN, u64::MAX, 1_000_000_000, [], {}, [null], [[]], [{}]]);
        let value = match rng.u8(..3) {
            0 => node(rng, &mut root).clone(),
            1 => rng.choice(TEXTS).into(),
            _ => rng.choice(odd.as_array().unwrap()).unwrap().clone(),
        };
        match node(rng, &mut root) {
            Value::Object(fields) if rng.u8(..4) > 0 => {
                fields.insert(rng.choice(KEYS.split_whitespace().collect::<Vec<_>>()).unwrap().into(), value);
            }
            Value::String(text) if rng.bool() => *text = mutate_text(rng, text),
            place => *place = value,
        }
    }
    root.to_string()
}

#[test]
fn descriptions() {
    let server = Server::ok();
    fuzz(100, |rng| {
        let (survey, original) = (Survey::new(), rng.choice([PETS, SWAGGER]).unwrap());
        let file = survey.write("openapi.yaml", &mutate(rng, original));
        let commands = survey.add("t", &file, &server.url()).unwrap_or_default();
        let tried = commands.iter().map(|command| survey.command("t", command["name"].as_str().unwrap()));
        tried.filter(Result::is_ok).count() > 0
    });
    assert!(server.received().is_empty(), "a dry run or a mock sent something");
}

#[test]
fn shortcuts() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/shortcuts/feishu");
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let originals: Vec<String> = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    let (survey, server) = (Survey::new(), Server::ok());
    survey.run(&["config", "set", "feishu.proxy", &server.url()], 0).unwrap();
    fuzz(200, |rng| {
        let original = rng.choice(&originals).unwrap();
        survey.write("config/shortcuts/feishu/im/x.yaml", &mutate(rng, original));
        survey.command("feishu", "im.+x").is_ok()
    });
    assert!(server.received().is_empty(), "a dry run or a mock sent something");
}

#[test]
fn command_lines() {
    const LINES: [&str; 12] = [
        "calendar +agenda --start 2027-03-01 --end +1w",
        "calendar events create --calendar-id c --start-time.timestamp 1 --data {}",
        "im +messages-send --chat-id oc_1 --text=hi --idempotency-key k",
        "t pets list --status available --page-all --page-limit 2 --format table --columns id,name",
        "t pets create --name a --tags [\"a\"] --params {} --header A:b --timeout 1s",
        "--api t pets get --id 1 --jq .id --include-headers",
        "api GET /open-apis/im/v1/chats?a=b --params {\"a\":[1]}",
        "run t.pets.delete --id 1 --yes --as user",
        "schema calendar.events.create --field body.start_time --format pretty",
        "search 创建 new pets --limit 3",
        "help calendar events",
        "__complete -- t pets list --status a",
    ];
    let (survey, server) = (Survey::new(), Server::ok());
    survey.add("t", &survey.write("openapi.yaml", PETS), &server.url()).unwrap();
    survey.run(&["config", "set", "feishu.proxy", &server.url()], 0).unwrap();
    let known: Vec<&str> = LINES.iter().flat_map(|line| line.split(' ')).chain(TEXTS).collect();
    fuzz(500, |rng| {
        let mut words: Vec<String> = rng.choice(LINES).unwrap().split(' ').map(str::to_owned).collect();
        for _ in 0..rng.usize(1..4) {
            let (here, there) = (rng.usize(..words.len()), rng.usize(..words.len()));
            match rng.u8(..5) {
                0 => words.swap(here, there),
                1 => words.insert(here, rng.choice(&known).unwrap().to_string()),
                2 => words[here] = rng.choice(&known).unwrap().to_string(),
                3 if words.len() > 1 => drop(words.remove(here)),
                _ => words[here] = mutate_text(rng, &words[here]),
            }
        }
        words.insert(0, rng.choice(["--dry-run", "--mock"]).unwrap().to_owned());
        // A lone dash would wait for standard input.
        words.retain(|word| word != "-");
        survey.run(&words, 0).is_ok()
    });
    assert!(server.received().is_empty(), "a dry run or a mock sent something");
}
