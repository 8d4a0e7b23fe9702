//! jq, for `--jq` and for shortcuts, with no way to read the environment or files.

pub mod apart;
mod dialect;
mod items;
mod library;
mod numbers;
mod paths;
mod patterns;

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

const MAIN: &str = "__main";

pub struct Program(jaq_core::Filter<Data>);

impl Program {
    /// `variables` are named with their `$`, in the order that `run` takes their values.
    pub fn compile(code: &str, variables: &[&'static str]) -> Result<Self, String> {
        // The first function of a name is the one that is called.
        let own = paths::functions()
            .into_iter()
            .chain(numbers::functions())
            .chain(patterns::functions())
            .chain(text_functions());
        let natives: Vec<Fun<Data>> = (own.map(run::<Data>))
            .chain(jaq_core::funs())
            .chain(jaq_std::funs())
            .chain(jaq_json::funs())
            .filter(|(name, ..)| *name != "env")
            .chain(time_functions())
            .collect();
        let arena = Arena::default();
        // What does not parse is loaded as it is, for the loader to say why.
        let term = load::parse(code, |parser| parser.term()).map(dialect::as_jq);
        let main = if term.is_some() { MAIN } else { code };
        let own = term.map(|body| load::parse::Def { name: MAIN, args: Vec::new(), body });
        let modules = Loader::new(library::all().map(|definition| definition as load::parse::Def<&str>).chain(own))
            .load(&arena, File { code: main, path: () })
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

/// A user's filter, wherever it runs.
pub enum Filter {
    Here(Program),
    Apart(apart::Worker),
}

impl Filter {
    /// One that runs apart lives no longer than `patience`.
    pub fn compile(code: &str, patience: Option<std::time::Duration>) -> Result<Self, String> {
        if apart::is_bounded(code) {
            Program::compile(code, &[]).map(Self::Here)
        } else {
            apart::Worker::start(code, patience).map(Self::Apart)
        }
    }

    /// The same, in any program. Only ocli's own can be started again to run a filter apart.
    pub fn within(
        world: &crate::world::World,
        code: &str,
        patience: Option<std::time::Duration>,
    ) -> Result<Self, String> {
        if world.is_whole_process { Self::compile(code, patience) } else { Program::compile(code, &[]).map(Self::Here) }
    }

    pub fn run(&mut self, input: Val) -> Box<dyn Iterator<Item = Result<Val, String>> + '_> {
        match self {
            Self::Here(program) => Box::new(program.run(input, Vec::new())),
            Self::Apart(worker) => Box::new(worker.run(&input)),
        }
    }
}

fn text_functions() -> [jaq_core::native::Filter<jaq_core::RunPtr<Data>>; 2] {
    fn as_json(value: &Val) -> Val {
        let mut json = Vec::new();
        write(value, &mut json);
        Val::utf8_str(json)
    }
    [
        ("tojson", v(0), |cv| bome(Ok(as_json(&cv.1)))),
        ("tostring", v(0), |cv| bome(Ok(if let Val::TStr(_) = cv.1 { cv.1 } else { as_json(&cv.1) }))),
    ]
}

fn kind_of(value: &Val) -> &'static str {
    match value {
        Val::Null => "null",
        Val::Bool(_) => "boolean",
        Val::Num(_) => "number",
        Val::TStr(_) | Val::BStr(_) => "string",
        Val::Arr(_) => "array",
        Val::Obj(_) => "object",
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

/// The bytes of a string that is no text, or that `tobytes` made.
pub fn as_binary(value: &Val) -> Option<&[u8]> {
    match value {
        Val::BStr(bytes) => Some(bytes),
        Val::TStr(bytes) if as_text(value).is_none() => Some(bytes),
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

/// Appends `value` as compact JSON. As in jq, NaN becomes null, and infinity the largest number.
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
        Val::Num(Num::Float(number)) if number.is_nan() => json.extend(b"null"),
        Val::Num(Num::Float(number)) if number.is_infinite() => {
            drop(write!(json, "{}", Value::from(f64::MAX.copysign(*number))))
        }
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
    fn the_answers_are_jqs_where_jaq_has_others() {
        let cases = [
            ("from_entries", r#"[{"name":"a","value":1},{"Key":"b","Value":2}]"#, r#"{"a":1,"b":2}"#),
            ("map(tonumber?)", r#"["2024-01-01","+5.43","1 2","0x1","7"]"#, "[5.43,7]"),
            ("del(.[0,1], .[3:])", "[1,2,3,4,5]", "[3]"),
            ("del(.id, .none.deeper)", r#"{"id":1,"a":2,"b":3}"#, r#"{"a":2,"b":3}"#),
            (r#"["\(1500/100)", (1.5 * 2 | tostring), ([4/2] | tojson), 7.9 % 2]"#, "null", r#"["15","3","[2]",1]"#),
            (r#"[test("^\\w+$"), test("É"; "i"), sub("(?<=é)t"; "T")]"#, r#""été""#, r#"[true,true,"éTé"]"#),
            ("pick(.a[].b)", r#"{"a":[{"b":1,"c":2}]}"#, r#"{"a":[{"b":1}]}"#),
            (r#"[.[:2], del(.a), ltrimstr("x"), (.a.b[1] = 1)]"#, "null", r#"[null,null,null,{"a":{"b":[null,1]}}]"#),
            ("@base64d", r#""YWI""#, r#""ab""#),
            ("[tostream]", r#"{"a":[1]}"#, r#"[[["a",0],1],[["a",0]],[["a"]]]"#),
            ("[.[0]?, first?, (1 / 0)?, {(1): 2}?]", r#"{"a":1}"#, "[]"),
            ("(.[] | select(. > 1)) |= empty", "[1,2,3,1]", "[1,1]"),
            (r#"["\(1, 2)\(3, 4)", (null | reverse)]"#, "null", r#"["13","23","14","24",[]]"#),
            ("[(1, 2) + (10, 20)]", "null", "[11,12,21,22]"),
        ];
        for (code, input, answer) in cases {
            assert_eq!(first(code, input), answer, "{code}");
        }
    }

    #[test]
    fn the_environment_and_files_are_out_of_reach() {
        for code in ["env", "$ENV", "input", "import \"a\" as a; ."] {
            assert!(Program::compile(code, &[]).is_err(), "{code}");
        }
    }
}
