//! The flags of an operation: one for each parameter and each top-level body field.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::error::{Control, InputName, Name};
use crate::model::media::Media;
use crate::model::schema::{Schemas, Type, View};
use crate::model::{Content, Location, Operation};
use crate::text;

#[derive(Clone)]
pub struct Flag<'a> {
    pub name: String,
    pub wire: &'a str,
    /// Other spellings that are accepted.
    pub aliases: Vec<&'a str>,
    pub location: Location,
    pub required: bool,
    /// More than one where variants of the body each declare the field.
    pub declarations: Vec<&'a Value>,
    pub schemas: &'a dyn Schemas,
    pub file: FileRule,
    pub owner: Owner,
    /// Whether a list is sent with commas between its items.
    pub is_joined_by_commas: bool,
}

/// Whose flag it is, with the rule that only a shortcut's has.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Operation,
    Shortcut { splits_commas: bool },
}

/// When a flag's value is a file's path.
#[derive(Clone, Copy, PartialEq)]
pub enum FileRule {
    Never,
    /// Where its schema says so.
    BySchema,
    Always,
}

impl<'a> Flag<'a> {
    pub fn input_name(&self) -> InputName {
        InputName { flag: self.name.clone(), wire: self.wire.to_owned(), is_in_body: self.location == Location::Body }
    }

    /// Its name, for a front end to spell.
    pub fn named(&self) -> Name {
        Name::Input(self.input_name())
    }

    pub fn is_shortcuts(&self) -> bool {
        self.owner != Owner::Operation
    }

    pub fn splits_commas(&self) -> bool {
        matches!(self.owner, Owner::Shortcut { splits_commas: true })
    }

    /// Everything that the value may be.
    pub fn view(&self) -> View<'a> {
        View::any(self.schemas, self.declarations.iter().copied())
    }

    /// What the value must satisfy.
    pub fn constraints(&self) -> View<'a> {
        View::all(self.schemas, self.declarations.iter().copied())
    }

    pub fn is_file(&self) -> bool {
        const USUAL_NAMES: [&str; 9] =
            ["file", "image", "attachment", "upload", "document", "photo", "audio", "video", "media"];
        let is_named_so =
            || text::words(self.wire).last().is_some_and(|last| USUAL_NAMES.contains(&&*text::singular(last)));
        self.file == FileRule::Always
            || (self.file == FileRule::BySchema && (self.view().is_file() || (is_named_so() && self.is_untyped())))
    }

    /// OpenAPI 3.1 describes a binary part, or a list of them, by saying nothing.
    pub fn is_untyped(&self) -> bool {
        let view = self.view();
        view.types().is_empty() || (view.types() == [Type::Array] && view.items().widened().types().is_empty())
    }

    pub fn is_switch(&self) -> bool {
        self.view().types() == [Type::Boolean]
    }

    /// The allowed values of the flag, or of each of its items.
    pub fn values(&self) -> Vec<&'a Value> {
        let view = self.view();
        Some(view.values()).filter(|values| !values.is_empty()).unwrap_or_else(|| view.items().widened().values())
    }

    pub fn type_name(&self) -> String {
        if self.is_file() { "file".to_owned() } else { self.view().type_name() }
    }

    pub fn find<'f>(flags: &'f [Self], typed: &str) -> Option<&'f Self> {
        flags.iter().find(|flag| flag.name == typed).or_else(|| flags.iter().find(|flag| flag.aliases.contains(&typed)))
    }
}

fn bare_name(wire: &str) -> String {
    // `DateSent<` and `DateSent>` must not meet.
    let spelled = [("<=", "-lte"), (">=", "-gte"), ("<", "-lt"), (">", "-gt"), ("!", "-not")];
    let name = match wire.contains(['<', '>', '!']) {
        true => text::kebab(&spelled.iter().fold(wire.to_owned(), |name, (sign, word)| name.replace(sign, word))),
        false => text::kebab(wire),
    };
    if name.is_empty() { "value".to_owned() } else { name }
}

pub fn flags_of<'a>(schemas: &'a dyn Schemas, operation: &'a Operation, content: Option<&'a Content>) -> Vec<Flag<'a>> {
    let flag = |name, wire: &'a str, location, required: bool, declarations| {
        // ocli makes the idempotency key where none is given.
        let required = required && !operation.idempotency.as_ref().is_some_and(|key| key.is_at(location, wire));
        Flag {
            name,
            wire,
            aliases: vec![wire],
            location,
            required,
            declarations,
            schemas,
            file: FileRule::Never,
            owner: Owner::Operation,
            is_joined_by_commas: false,
        }
    };
    let mut flags = Vec::with_capacity(operation.parameters.len());
    for parameter in &operation.parameters {
        let name = parameter.flag.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| bare_name(&parameter.name));
        flags.push(Flag {
            is_joined_by_commas: parameter.encoding.joins_by_commas(parameter.location),
            ..flag(name, &parameter.name, parameter.location, parameter.required, vec![&parameter.schema])
        });
    }
    if let Some(content) = content.filter(|content| super::body::is_structured(schemas, content)) {
        let (view, required) =
            (View::with_subtypes(schemas, &content.schema), super::body::required_fields(schemas, content));
        let is_opaque = |wire: &str| {
            let declared = content.encodings.get(wire).and_then(|encoding| encoding.media_type.as_deref());
            declared.is_some_and(|name| {
                !Media::of(name).is_structured() && !name.starts_with("text/plain") || name.contains('*')
            })
        };
        let file = |wire: &str| match Media::of(&content.media_type) {
            Media::Multipart if is_opaque(wire) && !view.property(wire).types().contains(&Type::Object) => {
                FileRule::Always
            }
            Media::Multipart | Media::Form => FileRule::BySchema,
            _ => FileRule::Never,
        };
        for (wire, declarations) in
            view.properties().into_iter().filter(|(_, all)| !all.iter().all(|schema| schema["readOnly"] == true))
        {
            flags.push(Flag {
                file: file(wire),
                is_joined_by_commas: content.encodings.get(wire).is_some_and(|own| own.joins_by_commas(Location::Body)),
                ..flag(bare_name(wire), wire, Location::Body, required.contains(&wire), declarations)
            });
        }
    }
    flags.retain(|flag| {
        flag.name != "idempotency-key"
            || !operation.idempotency.as_ref().is_some_and(|key| key.is_at(flag.location, flag.wire))
    });
    separate(&mut flags);
    flags
}

/// Renames flags until each is its own: by its place first, and by a number within one place.
fn separate(flags: &mut [Flag]) {
    let mut places: HashMap<&str, (Location, bool)> = HashMap::with_capacity(flags.len());
    for flag in flags.iter() {
        places
            .entry(&flag.name)
            .and_modify(|(first, clashes)| *clashes |= *first != flag.location)
            .or_insert((flag.location, false));
    }
    let needs_place = |flag: &Flag| {
        Control::reserving(&flag.name).is_some() || (flag.location != Location::Path && places[flag.name.as_str()].1)
    };
    let prefixed: Vec<bool> = flags.iter().map(needs_place).collect();
    // A flag that is spelled as its wire name has the first claim to that spelling.
    let mut order: Vec<usize> = (0..flags.len()).collect();
    order.sort_by_key(|index| (prefixed[*index], flags[*index].name != flags[*index].wire, flags[*index].wire));
    let mut taken: HashSet<String> = HashSet::with_capacity(flags.len());
    for index in order {
        let flag = &mut flags[index];
        if prefixed[index] {
            flag.name = format!("{}-{}", flag.location.name(), flag.name);
        }
        if taken.contains(&flag.name) {
            flag.name = (2..)
                .map(|number| format!("{}-{number}", flag.name))
                .find(|name| !taken.contains(name))
                .unwrap_or_default();
        }
        taken.insert(flag.name.clone());
    }
    let mut uses: HashMap<&str, usize> = HashMap::with_capacity(flags.len());
    flags.iter().for_each(|flag| *uses.entry(flag.wire).or_default() += 1);
    for flag in flags.iter_mut().filter(|flag| flag.location != Location::Path && uses[flag.wire] > 1) {
        flag.aliases.clear();
    }
}
