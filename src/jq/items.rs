//! Most filters take a list's items one by one and read a few fields of each. For those, a large reply is
//! never held as values, and what the filter cannot see is not parsed.

use std::collections::BTreeMap;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::BinaryOp;
use jaq_core::path::Part;
use serde::Deserializer;
use serde::de::{SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Val, parse};

type Term<'a> = jaq_core::load::parse::Term<&'a str>;

/// What a filter needs of a document.
#[derive(Debug, PartialEq)]
pub enum Need {
    Whole,
    Items,
    Fields(Vec<String>),
}

fn literal<'a>(term: &Term<'a>) -> Option<&'a str> {
    match term {
        Term::Str(None, parts) => match parts[..] {
            [StrPart::Str(text)] => Some(text),
            _ => None,
        },
        _ => None,
    }
}

/// The steps of a path such as `.a[].b`, with None for `[]`.
fn steps<'a>(term: &Term<'a>) -> Option<Vec<Option<&'a str>>> {
    let step = |(part, _): &(Part<Term<'a>>, _)| match part {
        Part::Index(name) => literal(name).map(Some),
        Part::Range(None, None) => Some(None),
        Part::Range(..) => None,
    };
    match term {
        Term::Path(start, path) if matches!(**start, Term::Id) => path.0.iter().map(step).collect(),
        _ => None,
    }
}

/// The only fields of its input that a filter can see, where that is plain.
fn fields<'a>(term: &Term<'a>) -> Option<Vec<&'a str>> {
    let both = |a, b| Some([fields(a)?, fields(b)?].concat());
    match term {
        Term::Num(_) => Some(Vec::new()),
        Term::Str(..) => literal(term).map(|_| Vec::new()),
        Term::Path(..) => Some(vec![(*steps(term)?.first()?)?]),
        Term::Arr(Some(inner)) => fields(inner),
        Term::Obj(entries) => {
            let entry = |(key, value): &(Term<'a>, Option<Term<'a>>)| {
                let key = literal(key)?;
                value.as_ref().map_or_else(|| Some(vec![key]), fields)
            };
            Some(entries.iter().map(entry).collect::<Option<Vec<_>>>()?.concat())
        }
        Term::BinOp(first, BinaryOp::Pipe(None), rest) => match &**first {
            Term::Call("select", conditions) => both(conditions.first()?, rest),
            first => fields(first),
        },
        Term::BinOp(a, BinaryOp::Comma | BinaryOp::Alt | BinaryOp::And | BinaryOp::Or | BinaryOp::Cmp(_), b) => {
            both(a, b)
        }
        _ => None,
    }
}

impl Need {
    pub fn of(code: &str) -> Self {
        let term = super::apart::is_bounded(code).then(|| jaq_core::load::parse(code, |parser| parser.term()));
        let Some(term) = term.flatten() else { return Self::Whole };
        let (first, rest) = match &term {
            Term::BinOp(first, BinaryOp::Pipe(None), rest) => (&**first, Some(&**rest)),
            alone => (alone, None),
        };
        let names = match steps(first).as_deref() {
            Some([None]) => rest.and_then(fields),
            Some([None, name, ..]) => name.map(|name| vec![name]),
            _ => return Self::Whole,
        };
        names.map_or(Self::Items, |names| Self::Fields(names.into_iter().map(str::to_owned).collect()))
    }

    /// Inputs on which the filter gives, in turn, what it gives on the whole document.
    pub fn inputs<'a>(&self, json: &'a [u8]) -> Box<dyn Iterator<Item = Result<Val, String>> + 'a> {
        let value = |raw: &RawValue| parse(raw.get().as_bytes());
        let alone = |item: Result<Val, String>| std::iter::once(item).collect();
        if let Self::Fields(names) = self
            && let mut reader = serde_json::Deserializer::from_slice(json)
            && let Ok(items) = reader.deserialize_seq(Picking(names))
            && reader.end().is_ok()
        {
            let field = move |(name, raw): (&str, &RawValue)| Ok((name.to_owned().into(), value(raw)?));
            let object = move |item: Vec<_>| item.into_iter().map(field).collect::<Result<_, String>>().map(Val::obj);
            return Box::new(items.into_iter().map(object).map(alone));
        }
        match (*self != Self::Whole).then(|| serde_json::from_slice::<Vec<&RawValue>>(json)) {
            Some(Ok(items)) => Box::new(items.into_iter().map(value).map(alone)),
            _ => Box::new(std::iter::once(parse(json))),
        }
    }
}

/// Reads a list of objects, keeping the named fields of each.
struct Picking<'a>(&'a [String]);

impl<'de> Visitor<'de> for Picking<'_> {
    type Value = Vec<Vec<(&'de str, &'de RawValue)>>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element::<BTreeMap<&str, &RawValue>>()? {
            items.push(item.into_iter().filter(|(name, _)| self.0.iter().any(|wanted| wanted == name)).collect());
        }
        Ok(items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jq::Program;

    #[test]
    fn everyday_filters_need_little() {
        let fields = |names: &[&str]| Need::Fields(names.iter().map(|name| name.to_string()).collect());
        assert_eq!(Need::of(".[] | select(.n > 1) | {id, by: .user.login}"), fields(&["n", "id", "user"]));
        assert_eq!(Need::of(".[].id"), fields(&["id"]));
        assert_eq!(Need::of(".[] | select(.n)"), Need::Items);
        assert_eq!(Need::of(".[] as $item | length"), Need::Whole);
    }

    #[test]
    fn the_parts_give_what_the_whole_gives() {
        let pieces = [
            ".",
            ".[]",
            ".a",
            ".b[]",
            ".b[.a]",
            ".[.k]",
            "{a, c: .k}",
            "{(.k): 1}",
            "{k: .}",
            "[.k, 1]",
            "length",
            "keys",
            "select(.a == 1)",
            "select(.z // .k)",
            r#""\(.a)""#,
            ". as $x",
            ".a |= 2",
            ".[1:]",
            ".a?",
            "(.a | .)",
        ];
        let documents = [
            r#"[{"k": "a", "a": 1, "b": [5, 6]}, {"a": 2, "k": "k", "a": 0, "b": []}]"#,
            r#"[{"\u0061": 1}, null, [1], 2]"#,
            r#"{"a": {"a": 1, "k": "a"}}"#,
            "[]",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..600 {
            let mut code = random.choice([".[]", ".[]", ".[]?", ".[].b", ".[][]"]).unwrap().to_owned();
            for _ in 0..random.usize(..4) {
                code.extend([random.choice([" | ", " | ", ", "]).unwrap(), random.choice(pieces).unwrap()]);
            }
            let Ok(program) = Program::compile(&code, &[]) else { continue };
            let outputs = |input: Result<Val, String>| program.run(input.unwrap(), Vec::new());
            for json in documents.map(str::as_bytes) {
                let by_parts: Result<Vec<_>, _> = Need::of(&code).inputs(json).flat_map(outputs).collect();
                assert_eq!(by_parts, outputs(parse(json)).collect(), "{code}");
            }
        }
    }
}
