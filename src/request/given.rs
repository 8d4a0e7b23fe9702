//! The values of the flags that were typed.

use indexmap::IndexMap;
use serde_json::Value;

use super::input::{self, Input, Opener, Typed};
use super::{Flag, Problems, Validator, coerce};
use crate::error::{Correction, Result, Slip};
use crate::json;
use crate::model::Location;
use crate::model::schema::Type;

/// The value of each flag that was given, by its position in `flags`.
pub fn bind_flags(
    flags: &[Flag],
    input: &Input,
    open: Opener,
    validator: &Validator,
    problems: &mut Problems,
) -> IndexMap<usize, Value> {
    let mut texts: IndexMap<usize, Vec<String>> = IndexMap::new();
    for given in &input.flags {
        let Some(flag) = Flag::find(flags, &given.name) else {
            problems.unknown_flag(given, flags, &input.flags);
            continue;
        };
        let text = match &given.value {
            Typed::Following(word) if flag.is_switch() => {
                let correction = word
                    .parse::<bool>()
                    .map(|_| Correction::new(Slip::Flag(given.name.clone()), &flag.name, Some(word)));
                problems.usage(
                    format!("unexpected word {word:?}: write --{0} or --{0}=false", flag.name),
                    correction.into_iter().collect(),
                );
                continue;
            }
            Typed::Nothing if flag.view().types().contains(&Type::Boolean) => Ok("true".to_owned()),
            Typed::Nothing => {
                Err(format!("it needs a value (write --{}=VALUE for one that starts with --)", flag.name))
            }
            Typed::Joined(text) | Typed::Following(text) => Ok(text.clone()),
            Typed::File(path) if flag.is_file() => Ok(path.clone()),
            Typed::File(path) => from_file(flag, path, open).map_err(|error| error.message.clone()),
        };
        match (text, flags.iter().position(|known| std::ptr::eq(known, flag))) {
            (Ok(text), Some(position)) => texts.entry(position).or_default().push(text),
            (text, _) => problems.bad_value(flag, &text.err().unwrap_or_default()),
        }
    }
    let value = |(position, texts): (usize, Vec<String>)| {
        let flag = &flags[position];
        coerce::from_texts(flag, &texts, validator)
            .map_err(|cause| problems.bad_value(flag, &cause))
            .ok()
            .map(|value| (position, value))
    };
    texts.into_iter().filter_map(value).collect()
}

/// A file's text as a flag's value. Free text in a body is exact; elsewhere a last line end is no part of it.
fn from_file(flag: &Flag, path: &str, open: Opener) -> Result<String> {
    let view = flag.view();
    let types = view.types();
    if types == [Type::Object] {
        return Ok(input::read_file(path, open)?.to_string());
    }

    let text = input::read_text(path, open)?;
    if let (Ok(list @ Value::Array(_)), [Type::Array]) = (json::parse_file(text.as_bytes()), &types[..]) {
        return Ok(list.to_string());
    }
    let is_free_text = flag.location == Location::Body
        && view.values().is_empty()
        && (types.is_empty() || types.contains(&Type::String));
    Ok(if is_free_text { text } else { text.trim_end_matches(['\r', '\n']).to_owned() })
}
