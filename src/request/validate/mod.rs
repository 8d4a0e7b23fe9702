//! Checks a value against a description's schema. `jsonschema` decides. It is given only the part of the
//! schema that the value reaches, loosened as `docs/input.md` says, and its errors are put in our words.

mod contents;
mod explain;
mod project;
mod violation;

use fancy_regex::Regex;
use serde_json::Value;

pub use violation::Violation;

use crate::model::schema::View;
use crate::parallel;
use project::Projection;

/// How much of a resource a value is.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// A merge patch, in which every field may be absent or null.
    Patch,
}

pub fn accepts(view: &View, value: &Value) -> bool {
    with_room_for(value, || holds(&Projection::of(view, value, Extent::Whole), value))
}

pub fn check(view: &View, value: &Value, extent: Extent) -> Vec<Violation> {
    with_room_for(value, || {
        let projection = Projection::of(view, value, extent);
        if holds(&projection, value) { Vec::new() } else { explain::violations(&projection, view, value) }
    })
}

/// Each level of a value takes many frames, so a deep one could overflow an ordinary stack.
fn with_room_for<R: Send>(value: &Value, work: impl Fn() -> R + Sync) -> R {
    const SHALLOW: usize = 4;
    if contents::is_deeper(value, SHALLOW) { parallel::with_large_stack(work) } else { work() }
}

/// Where the schema asks nothing of this value, no validator is built.
fn holds(projection: &Projection, value: &Value) -> bool {
    projection.root == true
        || build(&projection.document(projection.root.clone())).is_none_or(|validator| validator.is_valid(value))
}

/// `None` for a schema that is beyond use, which checks nothing.
fn build(schema: &Value) -> Option<jsonschema::Validator> {
    jsonschema::draft202012::new(schema).inspect_err(|cause| tracing::info!("a schema is not checked: {cause}")).ok()
}

/// A schema's pattern, which is in JavaScript's dialect. One in another, such as Java's, would be misread.
pub fn compile_pattern(pattern: &str) -> Option<Regex> {
    let pattern = Some(pattern).filter(|pattern| jsonschema_regex::is_valid_ecma_regex(pattern))?;
    Regex::new(&jsonschema_regex::to_rust_regex(pattern).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json;
    use crate::model::schema::Schemas;

    impl Schemas for Value {
        fn schema(&self, id: &str) -> Option<&Value> {
            self.get(id)
        }
    }

    fn messages(shared: &Value, schema: &Value, value: &Value) -> Vec<String> {
        let said = |violation: &Violation| format!("{}{}", violation.path.join("."), violation.predicate());
        check(&View::all(shared, [schema]), value, Extent::Whole).iter().map(said).collect()
    }

    #[test]
    fn a_pattern_of_another_dialect_checks_nothing_even_under_not() {
        let java = json!({"pattern": r"[\p{Print}&&[^|:/]]+"});
        for schema in [json!({"not": java}), json!({"if": java, "then": {"maxLength": 1}}), java] {
            assert!(accepts(&View::all(&Value::Null, [&schema]), &"abc".into()), "{schema}");
        }
    }

    #[test]
    fn a_plain_value_needs_no_validator_and_an_unused_field_is_not_read() {
        let shared = json!({"Id": {"type": "string", "description": "An id"}});
        let schema = json!({"allOf": [{"$ref": "Id"}], "format": "uuid"});
        assert_eq!(Projection::of(&View::all(&shared, [&schema]), &"a".into(), Extent::Whole).root, true);
        let schema = json!({"properties": {"a": {"minimum": 1}, "b": {"$ref": "Id"}}});
        let projection = Projection::of(&View::all(&shared, [&schema]), &json!({"a": 1}), Extent::Whole);
        assert_eq!(projection.document(projection.root.clone()), json!({"properties": {"a": {"minimum": 1}}}));
    }

    #[test]
    fn nested_unions_take_linear_time_and_name_the_deepest_fault() {
        let node =
            |name: &str| json!({"type": "object", "properties": {"of": {"$ref": "Term"}, name: {"type": "string"}}});
        let shared = json!({"Term": {"anyOf": [node("a"), node("b"), node("c"), {"type": "integer"}]}});
        let deep = |leaf: Value| (0..json::MAX_DEPTH - 1).fold(leaf, |inner, _| json!({"of": inner}));
        assert_eq!(messages(&shared, &json!({"$ref": "Term"}), &deep(json!(1))), [""; 0]);
        let path = vec!["of"; json::MAX_DEPTH - 1].join(".");
        assert_eq!(
            messages(&shared, &json!({"$ref": "Term"}), &deep(json!("x"))),
            [format!(r#"{path}: "x" is not of type integer or object"#)]
        );
    }

    /// Where no leniency applies, leaving out what the value does not reach must change no verdict.
    #[test]
    fn the_verdict_is_that_of_the_whole_schema() {
        fn value(random: &mut fastrand::Rng, depth: usize) -> Value {
            let name = |random: &mut fastrand::Rng| random.choice(["a", "b", "ab"]).unwrap();
            match random.usize(..if depth == 0 { 2 } else { 5 }) {
                0 => random.choice(["0", "1", "1.0", "2.5", "9007199254740993", "true"]).unwrap().parse().unwrap(),
                1 => name(random).into(),
                2 => (0..random.usize(..3)).map(|_| value(random, depth - 1)).collect(),
                _ => Value::Object(
                    (0..random.usize(..3)).map(|_| (name(random).into(), value(random, depth - 1))).collect(),
                ),
            }
        }
        fn schema(random: &mut fastrand::Rng, depth: usize) -> Value {
            let own = json!([{"type": "integer"}, {"type": ["array", "string"]}, {"minimum": 1}, {"multipleOf": 0.5}, {"maxLength": 1},
                {"maximum": 9007199254740992_u64}, {"pattern": "^a"}, {"enum": [1, "a", [1]]}, {"required": ["a"]}, {"minItems": 1},
                {"uniqueItems": true}, {"maxProperties": 1}, {}]);
            let mut made = random.choice(json::items(&own)).unwrap().clone();
            for _ in 0..random.usize(..=depth) {
                let (choice, mut inner) = (random.usize(..14), || schema(random, depth - 1));
                let keywords = [
                    "not",
                    "items",
                    "contains",
                    "propertyNames",
                    "additionalProperties",
                    "unevaluatedProperties",
                    "unevaluatedItems",
                ];
                let more = match choice {
                    0 => json!({"properties": {"a": inner(), "b": inner()}}),
                    1 => json!({"patternProperties": {"b$": inner()}}),
                    2 => json!({"dependentSchemas": {"a": inner()}}),
                    3 => json!({"if": inner(), "then": inner(), "else": inner()}),
                    4 => json!({"anyOf": [inner(), inner()]}),
                    5 => json!({"allOf": [inner(), inner()]}),
                    6 => json!({"prefixItems": [inner()]}),
                    other => json!({keywords[other - 7]: inner()}),
                };
                json::extend(&mut made, more);
            }
            made
        }
        let (mut random, mut refused) = (fastrand::Rng::with_seed(11), 0);
        for _ in 0..3000 {
            let (schema, value) = (schema(&mut random, 3), value(&mut random, 3));
            let is_valid = jsonschema::draft202012::is_valid(&schema, &value);
            assert_eq!(messages(&Value::Null, &schema, &value).is_empty(), is_valid, "{value} against {schema}");
            refused += usize::from(!is_valid);
        }
        assert!((500..2500).contains(&refused), "{refused}");
    }
}
