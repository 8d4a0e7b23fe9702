//! jq, for `--jq` and for shortcuts, with no way to read the environment or files.

mod items;
mod library;

use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::native::{Fun, bome, run, unary, v};
use jaq_core::{Compiler, Ctx, Vars};
use jaq_json::Num;
use jiff::Zoned;
use jiff::tz::TimeZone;
use serde_json::Value;

pub use items::Need;
pub use jaq_json::Val;

use crate::time;

type Data = jaq_core::data::JustLut<Val>;

pub struct Program(jaq_core::Filter<Data>);

impl Program {
    /// `variables` are named with their `$`, in the order that `run` takes their values.
    pub fn compile(code: &str, variables: &[&'static str]) -> Result<Self, String> {
        let natives: Vec<Fun<Data>> = jaq_core::funs()
            .chain(jaq_std::funs())
            .chain(jaq_json::funs())
            .filter(|(name, ..)| *name != "env")
            .chain(time_functions())
            .collect();
        let arena = Arena::default();
        let modules = Loader::new(library::all())
            .load(&arena, File { code, path: () })
            .map_err(|errors| errors.iter().map(|(_, error)| syntax_error(error)).collect::<Vec<_>>().join("; "))?;
        load::import(&modules, |_| Err(String::new())).map_err(|_| "files cannot be imported")?;
        let compiler = Compiler::default().with_funs(natives).with_global_vars(variables.iter().copied());
        compiler.compile(modules).map(Self).map_err(|errors| {
            let undefined = errors.iter().flat_map(|(_, found)| found);
            undefined.map(|(name, kind)| format!("undefined {} {name}", kind.as_str())).collect::<Vec<_>>().join("; ")
        })
    }

    pub fn run(&self, input: Val, variables: Vec<Val>) -> impl Iterator<Item = Result<Val, String>> {
        let context = Ctx::<Data>::new(&self.0.lut, Vars::new(variables));
        self.0.id.run((context, input)).map(|output| {
            output.map_err(|exception| match exception.get_err().map(jaq_core::Error::into_val) {
                Ok(error) => crate::text::shorten(&to_text(&error), 200).into_owned(),
                Err(_) => "the filter halted".to_owned(),
            })
        })
    }
}

fn syntax_error(error: &load::Error<&str>) -> String {
    let at = |expected: &str, found: &str| match found {
        "" => format!("expected {expected} at the end"),
        found => format!("expected {expected} at {:?}", crate::text::shorten(found, 20)),
    };
    match error {
        load::Error::Io(_) => Some("modules cannot be loaded".to_owned()),
        load::Error::Lex(errors) => errors.first().map(|(expected, found)| at(expected.as_str(), found)),
        load::Error::Parse(errors) => errors.first().map(|(expected, found)| at(expected.as_str(), found)),
    }
    .unwrap_or_default()
}

fn time_functions() -> impl Iterator<Item = Fun<Data>> {
    fn local(seconds: &Val) -> Result<Zoned, String> {
        let seconds: f64 = to_text(seconds).parse().map_err(|_| format!("{seconds} is not Unix seconds"))?;
        time::at_second(seconds as i64, &TimeZone::system())
    }
    fn unix(at: Result<Zoned, impl ToString>) -> Result<Val, String> {
        at.map(|at| Val::Num(Num::from_integral(at.timestamp().as_second()))).map_err(|cause| cause.to_string())
    }
    fn typed(text: &Val) -> Result<Val, String> {
        unix(time::parse(&to_text(text), &Zoned::now()).map(|moment| moment.at))
    }
    fn days_on(from: &Val, days: &Val) -> Result<Val, String> {
        let days: i64 = days.to_string().parse().map_err(|_| format!("{days} is not a number of days"))?;
        let from = local(from)?;
        unix(jiff::Span::new().try_days(days).and_then(|span| from.checked_add(span)))
    }
    fn give<'a>(result: Result<Val, String>) -> jaq_core::ValXs<'a, Val> {
        bome(result.map_err(jaq_core::Error::str))
    }
    let functions: [jaq_core::native::Filter<jaq_core::RunPtr<Data>>; 6] = [
        ("to_rfc3339", v(0), |cv| give(local(&cv.1).map(|at| time::rfc3339(&at).into()))),
        ("to_date", v(0), |cv| give(local(&cv.1).map(|at| at.date().to_string().into()))),
        ("to_unix", v(0), |cv| give(typed(&cv.1))),
        ("day_start", v(0), |cv| give(local(&cv.1).and_then(|at| unix(at.start_of_day())))),
        ("day_end", v(0), |cv| give(local(&cv.1).and_then(|at| unix(at.end_of_day())))),
        ("add_days", v(1), |cv| unary(cv, |from, days| days_on(&from, &days).map_err(jaq_core::Error::str))),
    ];
    functions.into_iter().map(run::<Data>)
}

pub fn as_text(value: &Val) -> Option<&str> {
    match value {
        Val::TStr(bytes) | Val::BStr(bytes) => std::str::from_utf8(bytes).ok(),
        _ => None,
    }
}

/// A string as it is, and any other value as JSON.
fn to_text(value: &Val) -> String {
    as_text(value).map_or_else(|| value.to_string(), str::to_owned)
}

pub fn parse(json: &[u8]) -> Result<Val, String> {
    jaq_json::read::parse_single(json).map_err(|cause| cause.to_string())
}

/// Appends `value` as compact JSON. What JSON cannot hold, such as NaN, becomes null, as in jq.
pub fn write(value: &Val, json: &mut Vec<u8>) {
    use std::io::Write;
    fn separated<T>(json: &mut Vec<u8>, ends: &[u8; 2], items: impl Iterator<Item = T>, each: fn(T, &mut Vec<u8>)) {
        json.push(ends[0]);
        for (index, item) in items.enumerate() {
            if index > 0 {
                json.push(b',');
            }
            each(item, json);
        }
        json.push(ends[1]);
    }
    // Writing to memory cannot fail.
    match value {
        Val::Num(Num::Float(number)) if !number.is_finite() => json.extend(b"null"),
        Val::Num(Num::Float(number)) if number.fract() == 0.0 && number.abs() < 1e17 => drop(write!(json, "{number}")),
        Val::Null | Val::Bool(_) | Val::Num(_) => drop(write!(json, "{value}")),
        Val::TStr(bytes) | Val::BStr(bytes) => drop(serde_json::to_writer(json, &String::from_utf8_lossy(bytes))),
        Val::Arr(items) => separated(json, b"[]", items.iter(), write),
        Val::Obj(fields) => separated(json, b"{}", fields.iter(), |(key, value), json| {
            if matches!(key, Val::TStr(_)) {
                write(key, json)
            } else {
                write(&key.to_string().into(), json)
            }
            json.push(b':');
            write(value, json);
        }),
    }
}

pub fn from_json(value: &Value) -> Val {
    match value {
        Value::Null => Val::Null,
        Value::Bool(flag) => Val::Bool(*flag),
        Value::Number(number) => {
            jaq_json::read::parse_single_num(number.as_str().as_bytes()).map_or(Val::Null, Val::Num)
        }
        Value::String(text) => text.clone().into(),
        Value::Array(items) => items.iter().map(from_json).collect(),
        Value::Object(fields) => {
            Val::obj(fields.iter().map(|(key, value)| (key.clone().into(), from_json(value))).collect())
        }
    }
}

pub fn to_json(value: &Val) -> Result<Value, String> {
    let mut json = Vec::new();
    write(value, &mut json);
    serde_json::from_slice(&json).map_err(|cause| cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(code: &str, input: &str) -> String {
        let program = Program::compile(code, &[]).unwrap();
        let output = program.run(parse(input.as_bytes()).unwrap(), Vec::new()).next().unwrap().unwrap();
        to_json(&output).unwrap().to_string()
    }

    #[test]
    fn everyday_jq_works() {
        assert_eq!(first("@csv", r#"[1,"a\"b",null,""]"#), r#""1,\"a\"\"b\",,\"\"""#);
        assert_eq!(first("@tsv", r#"["a\tb",2]"#), r#""a\\tb\t2""#);
        assert_eq!(first("map(IN(1, 2))", "[1,3]"), "[true,false]");
        assert_eq!(
            first("[4 / 2, nan, .]", "123456789012345678901234567890"),
            "[2,null,123456789012345678901234567890]"
        );
    }

    #[test]
    fn the_environment_and_files_are_out_of_reach() {
        for code in ["env", "$ENV", "input", "import \"a\" as a; ."] {
            assert!(Program::compile(code, &[]).is_err(), "{code}");
        }
    }
}
