//! A schema's limits on a value's size, range and pattern. A full JSON Schema validator would take a
//! third as long to start as a whole call does.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use fancy_regex::Regex;
use serde_json::{Number, Value};

use crate::json::Object;
use crate::text;

#[derive(Default)]
pub struct Limits {
    /// `None` for a pattern that cannot be compiled, which checks nothing.
    patterns: RefCell<HashMap<String, Option<Regex>>>,
}

/// A schema's pattern, which is in JavaScript's dialect. One in another, such as Java's, would be misread.
pub fn compile_pattern(pattern: &str) -> Option<Regex> {
    let pattern = Some(pattern).filter(|pattern| jsonschema_regex::is_valid_ecma_regex(pattern))?;
    Regex::new(&jsonschema_regex::to_rust_regex(pattern).ok()?).ok()
}

impl Limits {
    /// The first limit that `value` breaks, in words that follow the value.
    pub fn broken_by(&self, schema: &Object, value: &Value) -> Option<String> {
        match value {
            // A file's limits are about its content, and the value is its path.
            Value::String(_) if schema.get("format").is_some_and(|format| format == "binary") => None,
            Value::String(text) => size(schema, ["minLength", "maxLength"], text.chars().count(), "character")
                .or_else(|| self.pattern(schema.get("pattern")?.as_str()?, text)),
            Value::Number(number) => range(schema, number),
            Value::Array(items) => size(schema, ["minItems", "maxItems"], items.len(), "item").or_else(|| {
                let must_differ = schema.get("uniqueItems").is_some_and(|unique| unique == true);
                (must_differ && items.iter().collect::<HashSet<_>>().len() < items.len())
                    .then(|| "repeats an item".to_owned())
            }),
            Value::Object(fields) => size(schema, ["minProperties", "maxProperties"], fields.len(), "field"),
            Value::Null | Value::Bool(_) => None,
        }
    }

    fn pattern(&self, pattern: &str, text: &str) -> Option<String> {
        let mut patterns = self.patterns.borrow_mut();
        let regex = patterns.entry(pattern.to_owned()).or_insert_with(|| compile_pattern(pattern)).as_ref()?;
        // A match that is given up as too costly decides nothing.
        (!regex.is_match(text).ok()?).then(|| format!("does not match \"{pattern}\""))
    }
}

fn size(schema: &Object, [fewest, most]: [&str; 2], count: usize, unit: &str) -> Option<String> {
    let limit = |keyword: &str| schema.get(keyword)?.as_u64();
    match (limit(fewest), limit(most), count as u64) {
        (Some(fewest), _, count) if count < fewest => Some(format!("has fewer than {}", text::counted(fewest, unit))),
        (_, Some(most), count) if count > most => Some(format!("has more than {}", text::counted(most, unit))),
        _ => None,
    }
}

fn range(schema: &Object, number: &Number) -> Option<String> {
    type Breaks = fn(Ordering) -> bool;
    const BOUNDS: [(&str, Breaks, &str); 4] = [
        ("minimum", Ordering::is_lt, "is less than the minimum of"),
        ("maximum", Ordering::is_gt, "is greater than the maximum of"),
        ("exclusiveMinimum", Ordering::is_le, "is not greater than"),
        ("exclusiveMaximum", Ordering::is_ge, "is not less than"),
    ];
    let limit = |keyword: &str| schema.get(keyword)?.as_number();
    let out_of_bounds = BOUNDS.iter().find_map(|(keyword, breaks, words)| {
        let bound = limit(keyword)?;
        breaks(compare(number, bound)?).then(|| format!("{words} {bound}"))
    });
    out_of_bounds.or_else(|| {
        let step = limit("multipleOf")?;
        let (scaled, scaled_step) = on_one_scale(number, step)?;
        (scaled.checked_rem(scaled_step)? != 0).then(|| format!("is not a multiple of {step}"))
    })
}

fn compare(a: &Number, b: &Number) -> Option<Ordering> {
    let roughly = || a.as_str().parse::<f64>().ok()?.partial_cmp(&b.as_str().parse().ok()?);
    on_one_scale(a, b).map(|(a, b)| a.cmp(&b)).or_else(roughly)
}

/// Two numbers as whole counts of one power of ten, where 38 digits hold them. As floats, large ids
/// would round and 0.07 would be no multiple of 0.01.
fn on_one_scale(a: &Number, b: &Number) -> Option<(i128, i128)> {
    let digits_and_power = |number: &Number| {
        let (mantissa, power) = number.as_str().split_once(['e', 'E']).unwrap_or((number.as_str(), "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let power = i64::from(power.parse::<i32>().ok()?) - fraction.len() as i64;
        Some((format!("{whole}{fraction}").parse::<i128>().ok()?, power))
    };
    let (a, b) = (digits_and_power(a)?, digits_and_power(b)?);
    let scaled = |(digits, power): (i128, i64)| {
        digits.checked_mul(10_i128.checked_pow(u32::try_from(power - a.1.min(b.1)).ok()?)?)
    };
    scaled(a).zip(scaled(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_pattern_of_another_dialect_checks_nothing() {
        let java = json!({"pattern": r"[\p{Print}&&[^|:/]]+"});
        assert_eq!(Limits::default().broken_by(java.as_object().unwrap(), &"abc".into()), None);
    }

    #[test]
    fn the_verdict_is_that_of_a_full_validator() {
        let parsed = |texts: &str| texts.split(' ').map(|text| text.parse().unwrap()).collect::<Vec<Value>>();
        let numbers = parsed("0 1 -1 1.0 0.07 0.01 2.5 -2.5 1e2 100 5e-1 9007199254740993 9007199254740992 1e30");
        let others = parsed(r#""" "a" "中文" "a1" "٣" "a\n" [] [1] [1,1] [1,"1"] {} {"a":1,"b":2} null true"#);
        let mut schemas = vec![json!({"uniqueItems": true})];
        for keyword in ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"] {
            schemas.extend(numbers.iter().map(|bound| json!({keyword: bound})));
        }
        schemas.extend(parsed("0.01 0.5 2 100").iter().map(|step| json!({"multipleOf": step})));
        for keyword in ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"] {
            schemas.extend((0..3).map(|size| json!({keyword: size})));
        }
        schemas.extend([r"^\d$", "^a$", r"^(?!a)\S+$", "1", r"^\p{L}+$"].map(|pattern| json!({"pattern": pattern})));
        for schema in schemas {
            let full = jsonschema::draft7::new(&schema).unwrap();
            for value in numbers.iter().chain(&others) {
                let broken = Limits::default().broken_by(schema.as_object().unwrap(), value);
                assert_eq!(broken.is_none(), full.is_valid(value), "{value} against {schema}");
            }
        }
    }
}
