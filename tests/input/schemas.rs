//! Bodies made of `allOf`, unions, discriminators and read-only fields.

use serde_json::json;

use super::fixture::{Api, schema};

#[test]
fn a_discriminators_variants_have_flags_and_no_field_is_lost() {
    let api = Api::with_schemas(
        "3.0.3",
        json!({
            "Thing": {
                "required": ["kind"],
                "properties": {"kind": {"type": "string"}},
                "discriminator": {"propertyName": "kind", "mapping": {"cat": "Cat", "dog": "#/components/schemas/Dog"}},
            },
            "Cat": {"allOf": [schema("Thing"), {"properties": {"lives": {"type": "integer"}}}]},
            "Dog": {"allOf": [schema("Thing"), {"required": ["bark"], "properties": {"bark": {"type": "string"}}}]},
        }),
    );
    let cat = json!({"kind": "cat", "lives": 9});
    assert_eq!(api.sends(&format!("things create --data '{cat}'")).json(), cat);
    assert_eq!(api.sends("things create --kind cat --lives 9").json(), cat);
    let help = api.run("things create --help").ok().stdout;
    assert!(["--lives", "--bark", "cat", "dog"].iter().all(|word| help.contains(word)), "{help}");
    api.refuses("things create --kind dog", "--bark");
}

#[test]
fn the_parts_of_all_of_are_merged() {
    let api = Api::with_schemas(
        "3.0.3",
        json!({
            "Thing": {"allOf": [schema("Base"), {"required": ["name"], "properties": {"size": {"maximum": 5}}}]},
            "Base": {
                "additionalProperties": false,
                "properties": {"name": {"type": "string"}, "size": {"type": "integer"}},
            },
        }),
    );
    assert_eq!(api.sends("things create --name a --size 5").json(), json!({"name": "a", "size": 5}));
    api.refuses("things create --size 5", "--name");
    api.refuses("things create --name a --size 6", "--size");
}

#[test]
fn one_of_passes_when_any_branch_does() {
    let branch = |name: &str| json!({"required": [name], "properties": {name: {"type": "string"}}});
    let api = Api::with_schemas("3.0.3", json!({"Thing": {"oneOf": [branch("email"), branch("phone")]}}));
    api.sends("things create --phone 1");
    api.sends("things create --email a --phone 1");
    api.refuses("things create --data {}", "required");
}

#[test]
fn a_field_whose_variants_differ_is_text_unless_data_says_otherwise() {
    let variant = |kind: &str| json!({"properties": {"kind": {"const": kind}, "value": {"type": kind}}});
    let api = Api::with_schemas("3.1.0", json!({"Thing": {"oneOf": [variant("string"), variant("integer")]}}));
    assert_eq!(api.sends("things create --kind string --value 1").json()["value"], "1");
    assert_eq!(api.sends(r#"things create --kind integer --data '{"value":1}'"#).json()["value"], 1);
}

#[test]
fn a_read_only_field_is_neither_offered_nor_demanded() {
    let api = Api::with_schemas(
        "3.0.3",
        json!({
            "Thing": {
                "required": ["id", "made", "name"],
                "properties": {"id": {"readOnly": true}, "made": schema("Stamp"), "name": {"type": "string"}},
            },
            "Stamp": {"type": "string", "readOnly": true},
        }),
    );
    assert_eq!(api.flags("things.create"), ["name"]);
    assert_eq!(api.sends("things create --name x").json(), json!({"name": "x"}));
    assert_eq!(api.sends(r#"things create --data '{"id":1,"name":"x"}'"#).json(), json!({"id": 1, "name": "x"}));
}

#[test]
fn fields_that_depend_on_a_condition_are_not_unknown() {
    let api = Api::with_schemas(
        "3.1.0",
        json!({"Thing": {
            "properties": {"country": {"type": "string"}},
            "if": {"properties": {"country": {"const": "US"}}},
            "then": {"properties": {"zip": {"type": "string"}}},
        }}),
    );
    api.sends(r#"things create --data '{"country":"US","zip":"1"}'"#);
}
