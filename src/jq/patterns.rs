//! Regular expressions with Unicode classes and look-around, as jq has them.

use std::cell::RefCell;
use std::collections::HashMap;

use fancy_regex::{Captures, Regex};
use jaq_core::RunPtr;
use jaq_core::native::{Filter, bome, v};
use jaq_json::{Error, Rc, ValR};

use super::{Data, Val, as_text, kind_of};

const MOST_KEPT: usize = 64;

thread_local! {
    /// A filter uses the same few patterns on every row, and compiling one costs a thousand matches.
    static COMPILED: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default();
}

pub fn functions() -> [Filter<RunPtr<Data>>; 1] {
    [("__pieces", v(2), |mut cv| {
        let (flags, pattern) = (cv.0.pop_var(), cv.0.pop_var());
        bome(pieces(&cv.1, &pattern, &flags))
    })]
}

fn compile(pattern: &str, flags: &str) -> Result<Rc<Regex>, Error> {
    let inline = |flag| match flag {
        'g' | 'n' | 's' => Ok(""),
        'i' => Ok("(?i)"),
        'x' => Ok("(?x)"),
        'p' => Ok("(?s)"),
        _ => Err(Error::str(format!("the flag {flag:?} of a pattern is not supported"))),
    };
    let source = flags.chars().map(inline).collect::<Result<String, _>>()? + pattern;
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(regex) = compiled.get(&source) {
            return Ok(Rc::clone(regex));
        }
        let regex =
            Rc::new(Regex::new(&source).map_err(|cause| Error::str(format!("{pattern:?} is no pattern: {cause}")))?);
        if compiled.len() >= MOST_KEPT {
            compiled.clear();
        }
        compiled.insert(source, Rc::clone(&regex));
        Ok(regex)
    })
}

fn object<const N: usize>(fields: [(&str, Val); N]) -> Val {
    Val::obj(fields.into_iter().map(|(name, value)| (name.to_owned().into(), value)).collect())
}

/// The text before the first match, that match, the text before the next, and so on to the text after the last.
fn pieces(input: &Val, pattern: &Val, flags: &Val) -> ValR {
    fn text(value: &Val) -> Result<&str, Error> {
        as_text(value)
            .ok_or_else(|| Error::str(format!("{} ({value}) cannot be matched, as it is not a string", kind_of(value))))
    }
    let (input, flags) = (text(input)?, if *flags == Val::Null { "" } else { text(flags)? });
    let regex = compile(text(pattern)?, flags)?;
    // Offsets are in characters.
    let (mut pieces, mut end, mut offset) = (Vec::<Val>::new(), 0, 0);
    for captures in regex.captures_iter(input) {
        let captures = captures.map_err(Error::str)?;
        let Some(whole) = captures.get(0).filter(|whole| !whole.as_str().is_empty() || !flags.contains('n')) else {
            continue;
        };
        let before = input.get(end..whole.start()).unwrap_or_default();
        offset += before.chars().count();
        pieces.extend([before.to_owned().into(), described(&regex, &captures, input, whole.start(), offset)]);
        (end, offset) = (whole.end(), offset + whole.as_str().chars().count());
        if !flags.contains('g') {
            break;
        }
    }
    pieces.push(input[end..].to_owned().into());
    Ok(pieces.into_iter().collect())
}

/// A match as `match` gives it. It starts at the byte `start`, which is the character `offset`.
fn described(regex: &Regex, captures: &Captures<str>, input: &str, start: usize, offset: usize) -> Val {
    let count = |from: usize, to: usize| input.get(from..to).map_or(0, |between| between.chars().count());
    let place = |group: usize| match captures.get(group) {
        Some(found) => {
            let at = (offset + count(start, found.start())).saturating_sub(count(found.start(), start));
            (at.into(), found.as_str().chars().count().into(), found.as_str().to_owned().into())
        }
        None => (Val::from(-1_isize), Val::from(0_isize), Val::Null),
    };
    let group = |(group, name): (usize, Option<&str>)| {
        let ((offset, length, string), name) = (place(group), name.map_or(Val::Null, |name| name.to_owned().into()));
        object([("offset", offset), ("length", length), ("string", string), ("name", name)])
    };
    let ((offset, length, string), groups) = (place(0), regex.capture_names().enumerate().skip(1).map(group).collect());
    object([("offset", offset), ("length", length), ("string", string), ("captures", groups)])
}
