//! Request bodies and successful replies.

use serde_json::json;

use super::node::{Node, Resolved};
use super::{Context, parameter};
use crate::error::phrase;
use crate::json;
use crate::model::media::{self, Media};
use crate::model::{Content, Location, Operation, Samples};

pub fn request<'a>(context: &mut Context<'a>, written: Node<'a>, operation: &mut Operation, samples: &mut Samples) {
    let documents = context.documents;
    let Ok(body) = documents
        .resolve(written)
        .map_err(|cause| documents.repair(written, phrase!("accepts any JSON body: ", cause)))
    else {
        operation.bodies.push(Content { media_type: media::JSON.to_owned(), schema: json!({}), ..Content::default() });
        return;
    };
    operation.body_required = body.is("required");
    for (media_type, content) in contents(context, &body) {
        let encoding = |(name, written): (&str, Node<'a>)| {
            Some((name.to_owned(), parameter::encoding(&documents.resolve(written).ok()?, Location::Query)))
        };
        operation.bodies.push(Content {
            media_type: media_type.to_owned(),
            schema: content.get("schema").map_or_else(|| json!({}), |schema| context.pool.lower(schema)),
            encodings: content.get("encoding").into_iter().flat_map(Node::fields).filter_map(encoding).collect(),
            schema_name: schema_name(content.get("schema")).filter(|_| media::is_xml(media_type)),
        });
        let examples = parameter::examples(documents, &content).into_iter();
        samples.request_examples.extend(examples.map(|example| (media_type.to_owned(), context.pool.example(example))));
    }
}

fn schema_name(schema: Option<Node>) -> Option<String> {
    Some(schema?.get("$ref")?.value.as_str()?.rsplit('/').next()?.to_owned())
}

fn contents<'a>(context: &Context<'a>, holder: &Resolved<'a>) -> Vec<(&'a str, Resolved<'a>)> {
    let documents = context.documents;
    let map = holder.get("content").and_then(|content| documents.resolve_or_skip(content, "this content"));
    let each = map.into_iter().flat_map(|map| map.target().fields());
    each.filter_map(|(media_type, content)| Some((media_type, documents.resolve_or_skip(content, "this media type")?)))
        .collect()
}

/// Swagger's `in: body` and `in: formData` parameters, as a request body.
pub fn from_parameters<'a>(
    context: &mut Context<'a>,
    parameters: &[Resolved<'a>],
    mut consumes: Vec<String>,
    operation: &mut Operation,
) {
    let whole = parameters.iter().find(|parameter| parameter.text("in") == Some("body"));
    let mut content = Content::default();
    if let Some(whole) = whole {
        operation.body_required = whole.is("required");
        content.schema = parameter::schema(context, whole, None);
        content.schema_name =
            schema_name(whole.get("schema")).filter(|_| consumes.iter().any(|name| media::is_xml(name)));
        if consumes.is_empty() {
            consumes.push(media::JSON.to_owned());
        }
    } else {
        let (mut properties, mut required) = (json::Object::new(), Vec::new());
        for field in parameters {
            let name = parameter::name_of(field);
            if !parameter::is_filled_in(context, operation, Location::Body, &name) && !field.is_ignored() {
                required.extend(field.is("required").then(|| name.clone()));
                content.encodings.insert(name.clone(), parameter::encoding(field, Location::Query));
                properties.insert(name, parameter::schema(context, field, None));
            }
        }
        content.encodings.retain(|_, encoding| *encoding != Default::default());
        let has_file =
            properties.values().any(|field| field["format"] == "binary" || field["items"]["format"] == "binary");
        consumes.retain(|name| Media::of(name) == Media::Multipart || (Media::of(name) == Media::Form && !has_file));
        if consumes.is_empty() {
            consumes.push(if has_file { media::MULTIPART } else { media::FORM }.to_owned());
        }
        operation.body_required = !required.is_empty();
        content.schema = json!({"type": "object", "properties": properties, "required": required});
    }
    operation.bodies = consumes.into_iter().map(|media_type| Content { media_type, ..content.clone() }).collect();
}

/// Reads the successful replies, and tells whether the first is a bare list.
pub fn responses<'a>(
    context: &mut Context<'a>,
    written: Node<'a>,
    produces: &[String],
    operation: &mut Operation,
    samples: &mut Samples,
) -> bool {
    let documents = context.documents;
    let Some(all) = documents.resolve_or_skip(written, "the responses").map(|all| all.target()) else { return false };
    operation.may_conflict = all.get("409").is_some();
    let mut successes: Vec<_> = all.fields().filter(|(status, _)| status.starts_with('2')).collect();
    if successes.is_empty() {
        successes.extend(all.fields().filter(|(status, _)| *status == "default"));
    }
    let mut is_list = false;
    for (index, (status, response)) in successes.into_iter().enumerate() {
        let Some(response) = documents.resolve_or_skip(response, "this response") else { continue };
        let mut offered: Vec<_> = contents(context, &response)
            .into_iter()
            .map(|(name, content)| {
                (
                    name,
                    content.get("schema").or(content.get("itemSchema")),
                    parameter::examples(documents, &content).first().copied(),
                )
            })
            .collect();
        let swagger_example =
            response.get("examples").and_then(|examples| examples.fields().next()).map(|(_, example)| example);
        if offered.is_empty() && (response.get("schema").is_some() || swagger_example.is_some()) {
            let names = produces.iter().map(String::as_str).chain(produces.is_empty().then_some(media::JSON));
            offered.extend(names.map(|name| (name, response.get("schema"), swagger_example)));
        }
        for (name, ..) in &offered {
            if !operation.produces.iter().any(|known| known == name) {
                operation.produces.push((*name).to_owned());
            }
        }
        let preferred = offered.into_iter().min_by_key(|(name, ..)| !Media::of(name).is_json());
        if index > 0 && status == "202" {
            samples.accepted =
                preferred.and_then(|(_, schema, _)| schema).map_or(json!({}), |schema| context.pool.lower(schema));
        } else if index == 0 {
            samples.status = status.parse().unwrap_or(200);
            if let Some((name, schema, example)) = preferred {
                is_list = schema
                    .and_then(|schema| documents.resolve(schema).ok())
                    .is_some_and(|schema| schema.text("type") == Some("array"));
                samples.media_type = Some(name.to_owned());
                samples.schema = schema.map(|schema| context.pool.lower(schema)).unwrap_or_default();
                samples.example = example.map(|example| context.pool.example(example));
            }
        }
    }
    is_list
}
