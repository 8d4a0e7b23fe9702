//! What a flag or a value that does not exist was probably meant as.

use indexmap::IndexSet;

use super::{Flag, GivenFlag, Typed, coerce};
use crate::error::{Control, Correction, Name, Phrase, Slip, phrase};
use crate::model::schema::Type;
use crate::text;

const MOST_LISTED: usize = 15;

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
start from since after start-time begin date day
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
    let reserved = || Control::ALL.iter().map(|control| control.name());
    let all = || own.iter().copied().chain(reserved());
    let kebab = text::kebab(typed);
    let respelled = all().filter(|name| {
        text::squash(name) == text::squash(typed)
            || *name == format!("{kebab}s")
            || name.strip_suffix(&format!("-{kebab}")).is_some_and(|place| ["query", "body", "header"].contains(&place))
    });
    let found: IndexSet<_> = respelled
        .chain(same_meaning(typed).filter_map(|word| own.iter().copied().find(|name| *name == word)))
        .chain(same_meaning(typed).filter_map(|word| reserved().find(|name| *name == word)))
        .chain(text::nearest(typed, own.iter().copied()))
        .chain(text::nearest(typed, reserved()))
        .collect();
    found.into_iter().take(3).collect()
}

/// The parameter that `name` may stand for.
pub fn nearest_parameter<'a>(name: &str, wires: &[&'a str]) -> Option<&'a str> {
    let meant =
        || same_meaning(&text::kebab(name)).find_map(|word| wires.iter().find(|wire| text::kebab(wire) == word));
    text::nearest(name, wires.iter().copied()).first().or_else(meant).copied()
}

/// A hint for an unknown flag, and the correction where there is one. `given` is every flag of the call.
pub fn of_flag(typed: &GivenFlag, flags: &[Flag], given: &[GivenFlag]) -> (Phrase, Option<Correction>) {
    let name = typed.name.as_str();
    let instead = |meant: Name, value: Option<&str>| {
        let correction = Correction::new(Slip::Flag(name.to_owned()), meant, value);
        (phrase!("did you mean ", correction.meant.clone(), "?"), Some(correction))
    };
    let value = if let Typed::Following(value) | Typed::Joined(value) = &typed.value { value.as_str() } else { "" };
    let own = |name: Option<&str>| Flag::find(flags, name?);
    if name == "json" && coerce::reads_as_list(value) {
        return instead(Name::Control(Control::Columns), None);
    }
    if ["json", "csv", "yaml", "table", "ndjson", "pretty"].contains(&name) {
        return instead(Name::Control(Control::Format), Some(name));
    }
    if let Some(switch) = own(name.strip_prefix("no-")).filter(|flag| flag.is_switch()) {
        return instead(switch.named(), Some("false"));
    }
    if let Some(flag) = own(name.strip_suffix("-file")).filter(|flag| !flag.is_file()) {
        return instead(Name::Control(Control::FromFile), Some(&format!("{}={value}", flag.name)));
    }
    let is_given = |name: &str| given.iter().any(|given| given.name == name);
    let names: Vec<&str> = flags.iter().map(|flag| flag.name.as_str()).collect();
    // A required flag that is lacking and has this word in its name is the likeliest of all.
    let lacking = flags.iter().filter(|flag| flag.required && flag.name.split('-').any(|word| word == name));
    let near = lacking.map(|flag| flag.name.as_str()).chain(nearest_flag(name, &names));
    let is_free =
        |near: &&str| !is_given(near) || own(Some(near)).is_some_and(|flag| flag.view().types() == [Type::Array]);
    // These take JSON or a file, and are a letter away from `date` and `param`.
    let could_take =
        |near: &&str| !["data", "params"].contains(near) || value.is_empty() || value.starts_with(['{', '[', '@', '-']);
    let near = near.filter(is_free).filter(could_take).collect::<IndexSet<_>>().into_iter().take(3);
    let near: Vec<Name> = near.map(|near| own(Some(near)).map_or_else(|| Name::given(near), Flag::named)).collect();
    match near.first() {
        Some(nearest) => {
            (phrase!("did you mean ", Phrase::join(near.clone(), " or "), "?"), instead(nearest.clone(), None).1)
        }
        None if flags.is_empty() => ("the command has none of its own".into(), None),
        None => {
            let listed = Phrase::join(flags.iter().take(MOST_LISTED).map(Flag::named), ", ");
            let rest = flags.len().checked_sub(MOST_LISTED).filter(|rest| *rest > 0);
            (phrase!("the flags are ", listed, rest.map(|rest| format!(" and {rest} more"))), None)
        }
    }
}
