//! An operation's parameters.

use serde_json::{Value, json};

use super::Context;
use super::documents::Documents;
use super::node::{Dialect, Node, Resolved};
use super::operation::Located;
use super::schemas::clipped;
use crate::error::Phrase;
use crate::model::{self, Encoding, Location, Operation, Parameter, Place, Style};
use crate::{json, text};

/// The parameter objects of an operation and its path, the operation's own replacing the path's.
pub fn declared<'a>(documents: &'a Documents, place: &Located<'a>) -> Result<Vec<Resolved<'a>>, (Node<'a>, Phrase)> {
    let mut found = indexmap::IndexMap::new();
    for list in
        [place.item.get("parameters"), place.operation.as_ref().ok().and_then(|operation| operation.get("parameters"))]
            .into_iter()
            .flatten()
    {
        for node in documents.resolve(list).map_err(|cause| (list, cause))?.target().items() {
            let parameter = documents.resolve(node).map_err(|cause| (node, cause))?;
            let place = parameter.text("in").unwrap_or_default().to_ascii_lowercase();
            let name = name_of(&parameter);
            found.insert((if place == "header" { name.to_ascii_lowercase() } else { name }, place), parameter);
        }
    }
    Ok(found.into_values().collect())
}

pub fn name_of(parameter: &Resolved) -> String {
    parameter.get("name").map(|name| json::to_text(name.value).trim().to_owned()).unwrap_or_default()
}

/// A parameter with a token's name that most operations take is the credential.
pub fn token_parameters<'a>(context: &Context<'a>, operations: &[Located<'a>]) -> Vec<&'static str> {
    const NAMES: [&str; 3] = ["token", "access_token", "oauth_token"];
    const FEWEST_OPERATIONS: usize = 10;
    const SAMPLE: usize = 200;
    if context.info.schemes.is_empty() || operations.len() < FEWEST_OPERATIONS {
        return Vec::new();
    }
    let sample: Vec<_> = operations
        .iter()
        .step_by(operations.len().div_ceil(SAMPLE))
        .filter_map(|place| declared(context.documents, place).ok())
        .collect();
    let takes = |parameters: &[Resolved], name: &str| {
        parameters.iter().any(|parameter| parameter.text("name") == Some(name) && parameter.text("in") != Some("path"))
    };
    NAMES
        .into_iter()
        .filter(|name| sample.iter().filter(|parameters| takes(parameters, name)).count() * 2 > sample.len())
        .collect()
}

/// Whether ocli fills this parameter itself, so that it gets no flag.
pub fn is_filled_in(context: &Context, operation: &Operation, location: Location, name: &str) -> bool {
    const OWN_HEADERS: [&str; 5] = ["authorization", "accept", "content-type", "content-length", "host"];
    let is_accepted = |scheme: &String| {
        operation
            .security
            .as_ref()
            .is_none_or(|alternatives| alternatives.iter().any(|needed| needed.contains_key(scheme)))
    };
    let is_scheme =
        |place: &Place| matches!(place, Place::Key(at, key) if *at == location && key.eq_ignore_ascii_case(name));
    (location == Location::Header && OWN_HEADERS.iter().any(|own| own.eq_ignore_ascii_case(name)))
        || (location != Location::Path && context.token_parameters.contains(&name))
        || context.info.schemes.iter().any(|(name, scheme)| is_scheme(&scheme.place) && is_accepted(name))
}

pub fn lower<'a>(context: &mut Context<'a>, operation: &Operation, written: &Resolved<'a>) -> Option<Parameter> {
    let name = name_of(written);
    let place = written.text("in").unwrap_or_default().to_ascii_lowercase();
    let location = serde_json::from_value::<Location>(place.as_str().into()).ok().filter(|_| !name.is_empty());
    let Some(location) =
        location.filter(|location| *location != Location::Header || http::HeaderName::try_from(&name).is_ok())
    else {
        context
            .documents
            .skip(written.written, format!("left out the parameter {name:?} in {place:?}, which cannot be sent"));
        return None;
    };
    if is_filled_in(context, operation, location, &name) || (written.is_ignored() && location != Location::Path) {
        return None;
    }
    let content = written.get("content").and_then(|content| content.fields().next());
    let mut encoding = encoding(written, location);
    encoding.media_type = content.map(|(media_type, _)| media_type.to_owned());
    Some(Parameter {
        flag: written.given_name().map(text::kebab),
        required: location == Location::Path || (written.is("required") && !name.eq_ignore_ascii_case("user-agent")),
        schema: schema(context, written, content.and_then(|(_, media)| media.get("schema"))),
        multi_segment: location == Location::Path
            && ["x-multi-segment", "x-ms-skip-url-encoding", "allowReserved"].iter().any(|key| written.is(key)),
        name,
        location,
        encoding,
    })
}

/// A parameter's schema, with its description and example. In Swagger the parameter is its own schema.
pub fn schema<'a>(context: &mut Context<'a>, written: &Resolved<'a>, of_content: Option<Node<'a>>) -> Value {
    let mut schema = context.pool.lower(of_content.or(written.get("schema")).unwrap_or(written.target()));
    let description = context.documents.prose(written.get("description"));
    if !description.is_empty() {
        schema["description"] = clipped(description).into();
    }
    if let Some(example) = examples(context.documents, written).first() {
        schema["example"] = example.value.clone();
    }
    if written.is("deprecated") {
        schema["deprecated"] = true.into();
    }
    schema
}

/// The example values of a parameter or media type.
pub fn examples<'a>(documents: &'a Documents, holder: &Resolved<'a>) -> Vec<Node<'a>> {
    let named = holder.get("examples").into_iter().flat_map(Node::fields).filter_map(|(_, example)| {
        let example = documents.resolve(example).ok()?;
        example.get("dataValue").or(example.get("value"))
    });
    let referred = |example: Node<'a>| documents.resolve(example).map_or(example, |resolved| resolved.target());
    holder.get("example").into_iter().chain(named).map(referred).collect()
}

pub fn encoding(written: &Resolved, location: Location) -> Encoding {
    let is_swagger_list =
        written.target().document.dialect == Dialect::Swagger && written.text("type") == Some("array");
    let (style, explode) = match written.text("collectionFormat").or(is_swagger_list.then_some("csv")) {
        Some("multi") => (None, Some(location != Location::Path && location != Location::Header)),
        Some("ssv") => (Some(Style::SpaceDelimited), Some(false)),
        Some("tsv") => (Some(Style::TabDelimited), Some(false)),
        Some("pipes") => (Some(Style::PipeDelimited), Some(false)),
        Some(_) => (None, Some(false)),
        None => (
            written.get("style").and_then(|style| serde::Deserialize::deserialize(style.value).ok()),
            written.switch("explode"),
        ),
    };
    Encoding {
        style,
        explode,
        allow_reserved: written.is("allowReserved"),
        media_type: written.text("contentType").map(str::to_owned),
    }
}

/// Makes the path's placeholders and the path parameters agree, and puts those first, in path order.
pub fn match_path(documents: &Documents, node: Node, operation: &mut Operation) {
    let (mut declared, others): (Vec<_>, Vec<_>) =
        operation.parameters.drain(..).partition(|parameter| parameter.location == Location::Path);
    for parameter in &declared {
        let colon_style = format!(":{}", parameter.name);
        if operation.path.split('/').any(|segment| segment == colon_style) {
            documents.repair(node, format!("read {colon_style} in the path as a placeholder"));
            let segment = |segment: &str| {
                if segment == colon_style { format!("{{{}}}", parameter.name) } else { segment.to_owned() }
            };
            operation.path = operation.path.split('/').map(segment).collect::<Vec<_>>().join("/");
        }
    }
    let (path, query) = operation.path_and_query();
    let in_query = |name: &&str| others.iter().any(|other| other.location == Location::Query && other.name == *name);
    let mut ordered: Vec<Parameter> = Vec::new();
    for placeholder in model::placeholders(path).chain(model::placeholders(query).filter(|name| !in_query(name))) {
        let name = model::placeholder_name(placeholder);
        if ordered.iter().any(|parameter| parameter.name == name) {
            continue;
        }
        let position =
            declared.iter().position(|parameter| model::placeholder_name(&parameter.name).eq_ignore_ascii_case(name));
        let mut parameter = position.map(|position| declared.remove(position)).unwrap_or_else(|| {
            documents.repair(node, format!("added the undeclared path parameter {name:?} as text"));
            Parameter {
                location: Location::Path,
                required: true,
                schema: json!({"type": "string"}),
                ..Parameter::default()
            }
        });
        parameter.multi_segment |= placeholder.contains(['+', '*']);
        name.clone_into(&mut parameter.name);
        ordered.push(parameter);
    }
    for unused in declared {
        documents.repair(node, format!("left out the path parameter {:?}, which is not in the path", unused.name));
    }
    ordered.extend(others);
    operation.parameters = ordered;
}
