//! What a flag or a value that does not exist was probably meant as.

use indexmap::IndexSet;
use serde_json::json;

use super::{Flag, GivenFlag, Typed, coerce};
use crate::error::{Correction, Slip};
use crate::model::RESERVED_FLAGS;
use crate::model::schema::Type;
use crate::text;

/// Flags and values that people mix up, in rows that mean the same.
const SAME_MEANING: &str = "
limit per-page page-size max-results count size top max first
query q search keyword filter term
body description text content message comment
title name summary subject
state status
owner org organization user username
repo repository
id number index issue-number pull-number
start from since after start-time begin
end to until before end-time
sort order order-by sort-by
labels tags
file path attachment
page-token cursor
open opened active
closed close done completed
asc ascending
desc descending
yes force confirm y no-confirm
page-all all paginate all-pages
output out o save
dry-run preview dry
base-url url host server endpoint
verbose debug v
columns fields select
data json d payload
header H headers";

pub fn same_meaning(word: &str) -> impl Iterator<Item = &'static str> {
    SAME_MEANING.lines().filter(move |row| row.split(' ').any(|known| known == word)).flat_map(|row| row.split(' '))
}

/// The real flags that `typed` may stand for, the likeliest first. Reserved flags count too.
pub fn nearest_flag<'a>(typed: &str, own: &[&'a str]) -> Vec<&'a str> {
    let all = || own.iter().copied().chain(RESERVED_FLAGS);
    let kebab = text::kebab(typed);
    let respelled = all().filter(|name| {
        text::squash(name) == text::squash(typed)
            || *name == format!("{kebab}s")
            || name.strip_suffix(&format!("-{kebab}")).is_some_and(|place| ["query", "body", "header"].contains(&place))
    });
    let meant = same_meaning(typed).filter_map(|word| all().find(|name| *name == word));
    let found: IndexSet<_> = respelled
        .chain(meant)
        .chain(text::nearest(typed, own.iter().copied()))
        .chain(text::nearest(typed, RESERVED_FLAGS))
        .collect();
    found.into_iter().take(3).collect()
}

/// A hint for an unknown flag, and the correction where there is one. `given` is every flag of the call.
pub fn of_flag(typed: &GivenFlag, flags: &[Flag], given: &[GivenFlag]) -> (String, Option<Correction>) {
    let name = typed.name.as_str();
    let instead = |flag: &str, value: Option<&str>| {
        let hint = match value {
            Some("false") => format!("did you mean --{flag}=false?"),
            Some(value) => format!("did you mean --{flag} {}?", text::quote(value)),
            None => format!("did you mean --{flag}?"),
        };
        (hint, Some(Correction::new(Slip::Flag(name.to_owned()), flag, value)))
    };
    let value = if let Typed::Following(value) | Typed::Joined(value) = &typed.value { value.as_str() } else { "" };
    let own = |name: Option<&str>| Flag::find(flags, name?);
    if name == "json" && coerce::reads_as_list(value) {
        return instead("columns", None);
    }
    if ["json", "csv", "yaml", "table", "ndjson", "pretty"].contains(&name) {
        return instead("format", Some(name));
    }
    if let Some(switch) = own(name.strip_prefix("no-")).filter(|flag| flag.is_switch()) {
        return instead(&switch.name, Some("false"));
    }
    if let Some(flag) = own(name.strip_suffix("-file")).filter(|flag| !flag.is_file()) {
        return instead("from-file", Some(&format!("{}={value}", flag.name)));
    }
    if let Some((parent, field)) = name.split_once('.')
        && let Some(parent) = own(Some(parent))
    {
        let whole = json!({field: value}).to_string();
        return (format!("an object is given whole, as JSON: --{} {}", parent.name, text::quote(&whole)), None);
    }
    let is_given = |name: &str| given.iter().any(|given| given.name == name);
    let names: Vec<&str> = flags.iter().map(|flag| flag.name.as_str()).collect();
    // A required flag that is lacking and has this word in its name is the likeliest of all.
    let lacking = flags.iter().filter(|flag| flag.required && flag.name.split('-').any(|word| word == name));
    let near = lacking.map(|flag| flag.name.as_str()).chain(nearest_flag(name, &names));
    let is_free =
        |near: &&str| !is_given(near) || own(Some(near)).is_some_and(|flag| flag.view().types() == [Type::Array]);
    let near: Vec<&str> = near.filter(is_free).collect::<IndexSet<_>>().into_iter().take(3).collect();
    match near.first() {
        Some(nearest) => (format!("did you mean --{}?", near.join(" or --")), instead(nearest, None).1),
        None if names.is_empty() => ("the command has none of its own".to_owned(), None),
        None => (format!("the flags are --{}", text::listing(&names, 15).replace(", ", ", --")), None),
    }
}
