//! The body: choosing its media type, reading it, and checking it.

use serde_json::Value;

use super::input::{self, Data, Opener};
use super::validate::Violation;
use super::{Extent, Flag, Problems};
use crate::error::{Control, Error, Result, phrase};
use crate::model::media::{self, Media};
use crate::model::schema::{self, Schemas, Type, UNCHECKED, View};
use crate::model::{Body, Call, Content, Location, Operation, Source, Upload};
use crate::{json, text};

/// Whether the body is built from values. A JSON type with a binary schema means any file.
pub fn is_structured(schemas: &dyn Schemas, content: &Content) -> bool {
    let view = View::all(schemas, [&content.schema]);
    let has_xml_fields = || media::is_xml(&content.media_type) && view.widened().get("properties").is_some();
    Media::of(&content.media_type).is_structured() && view.text("format") != "binary" || has_xml_fields()
}

/// Whether an empty object is a body of the right type.
pub fn is_object(schemas: &dyn Schemas, content: &Content) -> bool {
    let types = View::any(schemas, [&content.schema]).types();
    is_structured(schemas, content) && (types.contains(&Type::Object) || types.is_empty())
}

/// The fields that every variant of the body needs.
pub fn required_fields<'a>(schemas: &'a dyn Schemas, content: &'a Content) -> Vec<&'a str> {
    if Media::of(&content.media_type) == Media::MergePatch {
        return Vec::new();
    }
    let view = View::all(schemas, [&content.schema]);
    let mut required = view.required();
    for branches in view.nodes.iter().flat_map(|node| schema::unions(node)) {
        let each = branches
            .iter()
            .map(|branch| view.and(branch))
            .filter(|branch| branch.nodes.iter().all(|node| Type::declared(node) != [Type::Null]));
        let shared = each
            .map(|branch| branch.required())
            .reduce(|shared, own| shared.into_iter().filter(|name| own.contains(name)).collect());
        required.extend(shared.unwrap_or_default());
    }
    required
}

/// The media type to send and the body that `--data` gives.
pub fn read(
    schemas: &dyn Schemas,
    operation: &Operation,
    data: &Data,
    asked: Option<&str>,
    open: Opener,
) -> (String, Result<Body>) {
    let content = asked.map_or_else(|| operation.preferred_content(), |asked| operation.content(asked));
    let declared = asked.or(content.map(|content| content.media_type.as_str())).unwrap_or(media::JSON);
    let media = Media::of(declared);
    let is_written_form = media == Media::Form
        && operation.bodies.is_empty()
        && matches!(data, Data::Text(text) if !json::looks_structured(text));
    if media::is_xml(declared) || media == Media::JsonLines {
        let is_described_as_xml = || content.is_some_and(|content| is_structured(schemas, content));
        let body = as_given(data, open).and_then(|(value, source)| match (value, media) {
            (Some(value), Media::JsonLines) => Ok(lines(&value)),
            (Some(value), _) if value.is_object() || is_described_as_xml() => Ok(Body::Value(value)),
            (Some(_), _) => {
                Err(Error::input(format!("the body is {declared}, and only an object can be written as that")))
            }
            (None, _) => source.map_or_else(|| raw(data, open), |source| Ok(Body::Raw(source))),
        });
        return (declared.to_owned(), body);
    }
    if !media.is_structured() || is_written_form || content.is_some_and(|content| !is_structured(schemas, content)) {
        let guessed = || if let Data::File(path) = data { mime_guess::from_path(path).first_raw() } else { None };
        let media_type = if declared.contains('*') { guessed().unwrap_or(media::BINARY) } else { declared };
        return (media_type.to_owned(), raw(data, open));
    }
    let value = input::read_structured(Control::Data, data, open);
    let is_list = matches!(value, Ok(Some(Value::Array(_))));
    let patch = operation.bodies.iter().find(|content| Media::of(&content.media_type) == Media::JsonPatch);
    let media_type = match patch.filter(|_| is_list && asked.is_none() && media != Media::Json) {
        Some(patch) => &patch.media_type,
        None if declared.contains('*') && media == Media::Multipart => media::MULTIPART,
        None if declared.contains('*') => media::JSON,
        None => declared,
    };
    (media_type.to_owned(), value.map(|value| value.map_or(Body::None, Body::Value)))
}

/// For a body that is not JSON: the value, where it was given as one JSON or YAML value, and any file that was opened.
fn as_given(data: &Data, open: Opener) -> Result<(Option<Value>, Option<Source>)> {
    /// A longer file is sent as it is, from disk.
    const LONGEST_CONVERTED: u64 = 64 << 20;
    let structured = |text: &str| json::looks_structured(text).then(|| json::parse(text).ok()).flatten();
    Ok(match data {
        Data::None | Data::Value(Value::String(_)) => (None, None),
        Data::Value(value) => (Some(value.clone()), None),
        Data::Text(text) => (structured(text), None),
        Data::File(path) if [".json", ".yaml", ".yml"].iter().any(|ending| path.ends_with(ending)) => {
            let (source, as_one_value) = (open(path, input::MAX_PIPED_UPLOAD)?, input::read_file(path, open));
            (as_one_value.ok(), Some(source))
        }
        Data::File(path) => {
            let source = open(path, input::MAX_PIPED_UPLOAD)?;
            let bytes = (source.size() <= LONGEST_CONVERTED).then(|| input::read(&source)).transpose()?;
            (bytes.as_deref().and_then(|bytes| structured(&text::decode(bytes).ok()?)), Some(source.clone()))
        }
    })
}

fn lines(value: &Value) -> Body {
    Body::Raw(
        json::items_or_self(value).iter().flat_map(|line| format!("{line}\n").into_bytes()).collect::<Vec<u8>>().into(),
    )
}

/// Writes a body of fields as XML, where that is its media type.
pub fn write_xml(schemas: &dyn Schemas, call: &mut Call, problems: &mut Problems) {
    let (Body::Value(body), Some(media_type)) = (&call.body, call.content_type.as_deref()) else { return };
    if media::is_xml(media_type) {
        let undescribed = Content::default();
        match super::xml::write(schemas, call.operation.content(media_type).unwrap_or(&undescribed), body) {
            Ok(xml) => call.body = Body::Raw(xml.into()),
            Err(cause) => problems.add(format!("the body cannot be written as XML: {cause}")),
        }
    }
}

fn raw(data: &Data, open: Opener) -> Result<Body> {
    let text = match data {
        Data::None => return Ok(Body::None),
        Data::File(path) => return open(path, input::MAX_PIPED_UPLOAD).map(Body::Raw),
        Data::Text(text) | Data::Value(Value::String(text)) => text.clone(),
        Data::Value(value) => value.to_string(),
    };
    Ok(Body::Raw(text.into_bytes().into()))
}

/// Refuses a body where the operation has none and it looks like a slip for `--params`. Descriptions
/// do leave bodies out, so a write may have one all the same.
pub fn check_expected(call: &Call, problems: &mut Problems) {
    let (operation, Body::Value(body)) = (&call.operation, &call.body) else { return };
    let is_parameter = |name: &String| {
        operation.parameters.iter().any(|parameter| parameter.location == Location::Query && parameter.name == *name)
    };
    let may_have_one = matches!(operation.method.as_str(), "POST" | "PUT" | "PATCH")
        && !json::fields(body).any(|(name, _)| is_parameter(name));
    if operation.bodies.is_empty() && !may_have_one {
        let given: Vec<_> = json::fields(body).map(|(name, _)| name).collect();
        let given = text::listing(&given, 5);
        problems.undescribed(phrase!(
            "this operation takes no body: give {given} in ",
            Control::Params,
            ", not in ",
            Control::Data
        ));
    }
}

pub fn validate(
    schemas: &dyn Schemas,
    call: &Call,
    content: Option<&Content>,
    flags: &[Flag],
    extent: Extent,
    problems: &mut Problems,
) {
    let Some(content) = content else { return };
    let body = match &call.body {
        Body::None if call.operation.body_required => {
            let form = if is_structured(schemas, content) { "JSON" } else { "@FILE" };
            return problems.undescribed(phrase!("a body is required: give ", Control::Data.set_to(form)));
        }
        Body::Value(body) => body,
        _ => return,
    };
    let (view, media) = (View::all(schemas, [&content.schema]), Media::of(&content.media_type));
    // Descriptions often give every kind of patch the schema of the object.
    if media == Media::JsonPatch && body.is_array() && !view.widened().types().contains(&Type::Array) {
        return;
    }
    let mut violations = super::check(&view, body, if media == Media::MergePatch { Extent::Patch } else { extent });
    let is_told = |name: &str| violations.iter().any(|told| told.path.is_empty() && told.extra_field() == Some(name));
    let unlisted: Vec<_> = unlisted_fields(schemas, content, body)
        .into_iter()
        .filter(|extra| !extra.extra_field().is_some_and(is_told))
        .collect();
    violations.extend(unlisted);
    // ocli adds the idempotency key, which the description need not list.
    let is_key = |name: &str| call.operation.idempotency.as_ref().is_some_and(|key| key.is_at(Location::Body, name));
    for mut violation in violations {
        match &violation.path[..] {
            [] if violation.extra_field().is_some_and(is_key) => continue,
            [name] if violation.is_missing() && is_key(name) => continue,
            _ => {}
        }
        let flag = flags.iter().find(|flag| {
            flag.location == Location::Body && violation.path.first().is_some_and(|name| name == flag.wire)
        });
        violation.path.drain(..usize::from(flag.is_some()));
        problems.violation(flag, &violation);
    }
}

/// ocli's one rule that is stricter than JSON Schema. Few descriptions close their bodies, and a server would
/// ignore a misspelt field, so a body that lists its fields takes no others unless it says so.
fn unlisted_fields(schemas: &dyn Schemas, content: &Content, body: &Value) -> Vec<Violation> {
    const MOST: usize = 10;
    let (view, wide) = (View::all(schemas, [&content.schema]), View::with_subtypes(schemas, &content.schema));
    let is_open = |node: &&json::Object| {
        let may_be_anything =
            node.keys().all(|key| ["type", "description", "example", "nullable"].contains(&key.as_str()))
                && Type::declared(node) == [Type::Object]
                && !view.has(node);
        let says_so = |keyword: &&str| node.get(*keyword).is_some_and(|others| others != false);
        may_be_anything
            || [
                "additionalProperties",
                "unevaluatedProperties",
                "patternProperties",
                "dependentSchemas",
                "$dynamicRef",
                UNCHECKED,
            ]
            .iter()
            .any(says_so)
    };
    let known = wide.properties();
    if known.is_empty()
        || wide.nodes.iter().any(is_open)
        || wide.discriminator().is_some_and(|(_, mapping)| mapping.is_empty())
    {
        return Vec::new();
    }
    // A field that is demanded, or that a condition looks at, is listed too.
    let tested = View::any(
        schemas,
        wide.each("if").chain(wide.each("dependentRequired").flat_map(json::fields).map(|(_, then)| then)),
    );
    let is_listed = |name: &str| {
        let is_demanded =
            wide.each("required").chain(tested.each("required")).flat_map(json::items).any(|required| required == name);
        known.contains_key(name) || is_demanded || tested.properties().contains_key(name)
    };
    let unlisted = json::fields(body).filter(|(name, _)| !is_listed(name)).take(MOST);
    unlisted.map(|(name, _)| Violation::unknown_field(Vec::new(), name, known.keys().copied())).collect()
}

/// Opens the files whose paths the body's `fields` hold.
pub fn attach_files(call: &mut Call, fields: &[&str], open: Opener, problems: &mut Problems) {
    let Body::Value(body) = &call.body else { return };
    for (field, path) in
        fields.iter().flat_map(|field| json::strings(&body[field]).into_iter().map(move |path| (field, path)))
    {
        match open(&path, input::MAX_PIPED_UPLOAD) {
            Ok(source) => {
                call.uploads.push(Upload { field: (*field).to_owned(), file_name: input::file_name(&path), source })
            }
            Err(error) => problems.add_error(error),
        }
    }
    // A form cannot carry a file.
    if !call.uploads.is_empty()
        && call.content_type.as_deref().is_some_and(|media_type| Media::of(media_type) == Media::Form)
    {
        call.content_type = Some(media::MULTIPART.to_owned());
    }
}
