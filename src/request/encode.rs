//! From a `Call` to the `Request` that goes on the wire, refusing what must never be sent.

use serde_json::Value;
use url::Url;

use super::style;
use crate::error::{Control, Error, Phrase, Result};
use crate::model::media::{self, Media};
use crate::model::{self, Argument, Body, Call, Encoding, Location, Parameter, Part, Payload, Request, Risk, Target};
use crate::{json, text};

/// Within what the HTTP client can send, with room for a key.
const MAX_URL_BYTES: usize = 60_000;

/// `base` is the server that the operation's path is appended to.
pub fn encode(call: &Call, base: &Url) -> Result<Request> {
    let mut request = Request::new(&call.operation.method, url(call, base)?);
    request.set_header("accept", accept(&call.operation.produces));
    for argument in &call.arguments {
        let written = || style::write(&argument.name, &argument.value, argument.location, &encoding_of(call, argument));
        match argument.location {
            Location::Header => request.set_header(&argument.name, written()),
            Location::Cookie
                if argument.value.as_str().is_some_and(|text| text.contains(';') && written().contains(';')) =>
            {
                return Err(refused(&argument.name, "a cookie cannot hold a semicolon"));
            }
            Location::Cookie => request.add_cookie(&written()),
            _ => {}
        }
    }
    payload(call, &mut request)?;
    for (position, (name, value)) in call.headers.iter().enumerate() {
        let is_repeat = call.headers[..position].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name));
        match name.to_ascii_lowercase() {
            name if name == "cookie" => request.add_cookie(value),
            name if name == "content-length" || name == "transfer-encoding" => {
                return Err(refused(&name, "ocli sets this header itself"));
            }
            name if is_repeat => request.headers.push((name, value.clone())),
            name => request.set_header(&name, value),
        }
    }
    for (name, value) in &request.headers {
        if http::HeaderName::try_from(name).is_err() || value.contains(char::is_control) {
            return Err(refused(
                text::one_line(name),
                "a header's name must be one word, and its value must hold no control character",
            ));
        }
    }
    if request.url.as_str().len() > MAX_URL_BYTES {
        return Err(refused("the URL", &format!("it is longer than the limit of {MAX_URL_BYTES} bytes")));
    }
    if request.url.origin() != base.origin() {
        request.make_anonymous();
    }
    Ok(request)
}

fn refused(name: impl Into<Phrase>, cause: &str) -> Error {
    Error::input(cause).within(name).suggest("Check that each value, and each shell variable in it, is what you meant.")
}

fn parameter_of<'a>(call: &'a Call, argument: &Argument) -> Option<&'a Parameter> {
    call.operation
        .parameters
        .iter()
        .find(|parameter| parameter.location == argument.location && parameter.name == argument.name)
}

fn encoding_of(call: &Call, argument: &Argument) -> Encoding {
    let unlisted =
        || Encoding { style: argument.value.is_object().then_some(model::Style::DeepObject), ..Encoding::default() };
    parameter_of(call, argument).map_or_else(unlisted, |parameter| parameter.encoding.clone())
}

/// JSON where it is offered, with the streams that may come in its place.
fn accept(produces: &[String]) -> String {
    let offered =
        || produces.iter().map(|name| media::essence(name)).filter(|name| name.contains('/') && name.is_ascii());
    let accepted: Vec<_> = match offered().filter(|name| Media::of(name).is_json()).min_by_key(|name| Media::of(name)) {
        Some(json) => std::iter::once(json).chain(offered().filter(|name| Media::of(name) == Media::Events)).collect(),
        None => offered().collect(),
    };
    if accepted.is_empty() { "application/json, */*;q=0.8".to_owned() } else { accepted.join(", ") }
}

/// Whether any text within `value` passes `test`. Null is written as empty text.
fn any_text(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    let mut children = json::items(value).iter().chain(json::fields(value).map(|(_, field)| field));
    value.as_str().or(value.is_null().then_some("")).is_some_and(test) || children.any(|child| any_text(child, test))
}

fn url(call: &Call, base: &Url) -> Result<Url> {
    let mut url = base.clone();
    let mut query: Vec<String> = Vec::new();
    let fixed = match &call.target {
        Target::Url(given) => {
            url = given.clone();
            given.query().unwrap_or_default().to_owned()
        }
        Target::Operation => {
            let (template, fixed) = call.operation.path_and_query();
            let path = model::fill(template, |placeholder| path_value(call, model::placeholder_name(placeholder)))?;
            // A URL parser would resolve these, and so reach another endpoint.
            if path.split('/').any(|segment| matches!(&*text::percent_decode(segment), "." | "..")) {
                return Err(refused(&path, "a path value cannot be . or .."));
            }
            url.set_path(&format!("{}{path}", base.path().trim_end_matches('/')));
            query.extend(base.query().map(str::to_owned));
            // A placeholder for a query parameter only repeats it.
            let is_path_value = |name: &str| {
                call.operation
                    .parameters
                    .iter()
                    .any(|parameter| parameter.location == Location::Path && parameter.name == name)
            };
            let own = fixed.split('&').filter(|pair| model::placeholders(pair).all(is_path_value));
            own.map(|pair| model::fill(pair, |name| path_value(call, name))).collect::<Result<Vec<_>>>()?.join("&")
        }
    };
    let arguments = || {
        call.arguments.iter().filter(|argument| matches!(argument.location, Location::Query | Location::Querystring))
    };
    let is_replaced = |pair: &str| arguments().any(|argument| argument.name == model::name_in_pair(pair));
    query.extend(fixed.split('&').filter(|pair| !is_replaced(pair)).map(str::to_owned));
    let is_destructive = call.operation.risk == Risk::Destructive;
    const WIDENS: &str = "an empty query value could widen a destructive call";
    if let Some(pair) = query.iter().find(|pair| {
        is_destructive
            && matches!(call.target, Target::Url(_))
            && pair.split_once('=').is_some_and(|(_, value)| value.is_empty())
    }) {
        return Err(refused(pair, WIDENS));
    }
    for argument in arguments() {
        let Argument { name, value, .. } = argument;
        // Lines and tabs belong in a search query or a script. Escaped, they are no control characters.
        if any_text(value, &|text| {
            text.replace("\r\n", "").contains(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'))
        }) {
            return Err(refused(name, "a URL cannot hold a control character"));
        }
        let encoding = encoding_of(call, argument);
        let written = match (argument.location, encoding.media_type.as_deref().map(Media::of)) {
            (Location::Querystring, Some(Media::Form)) if value.is_object() => style::form(value, &Default::default()),
            (Location::Querystring, _) => text::percent_encode(&json::to_text(value)),
            _ => style::write(name, value, Location::Query, &encoding),
        };
        if is_destructive
            && (written.is_empty() || written.ends_with('=') || any_text(value, &|text| text.trim().is_empty()))
        {
            return Err(refused(name, WIDENS));
        }
        query.push(written);
    }
    query.retain(|pair| !pair.is_empty());
    url.set_query(Some(query.join("&")).filter(|query| !query.is_empty()).as_deref());
    Ok(url)
}

fn path_value(call: &Call, name: &str) -> Result<String> {
    let argument = call.arguments.iter().find(|argument| argument.location == Location::Path && argument.name == name);
    let argument = argument.ok_or_else(|| refused(name, "this path value is missing"))?;
    if any_text(&argument.value, &|text| text.contains(char::is_control)) {
        return Err(refused(name, "a URL cannot hold a control character"));
    }
    let encoding = encoding_of(call, argument);
    let mut written = style::write(name, &argument.value, Location::Path, &encoding);
    if parameter_of(call, argument).is_some_and(|parameter| parameter.multi_segment) {
        written = written.replace("%2F", "/").trim_start_matches('/').to_owned();
    }
    if written.is_empty()
        || written.contains("//")
        || any_text(&argument.value, &|text| matches!(text, "" | "." | ".."))
    {
        return Err(refused(name, "a path value cannot be empty, . or .."));
    }
    Ok(written)
}

fn payload(call: &Call, request: &mut Request) -> Result<()> {
    let media_type = call.content_type.as_deref().unwrap_or(media::JSON);
    let none = Default::default();
    let encodings = call.operation.content(media_type).map_or(&none, |content| &content.encodings);
    request.payload = match (&call.body, Media::of(media_type)) {
        (Body::None, _) => return Ok(()),
        (Body::Raw(source), _) => Payload::Whole(source.clone()),
        (Body::Value(Value::Object(fields)), Media::Multipart) => Payload::Parts(
            fields.iter().flat_map(|(name, value)| parts(call, name, value, encodings.get(name))).collect(),
        ),
        (Body::Value(body @ Value::Object(_)), Media::Form) => {
            Payload::Whole(style::form(body, encodings).into_bytes().into())
        }
        (Body::Value(Value::String(written)), Media::Form) => Payload::Whole(written.clone().into_bytes().into()),
        (Body::Value(_), Media::Form | Media::Multipart) => {
            return Err(refused(Control::Data, &format!("a {media_type} body must be a JSON object")));
        }
        (Body::Value(body), _) => Payload::Whole(body.to_string().into_bytes().into()),
    };
    let is_multipart = matches!(request.payload, Payload::Parts(_));
    request.set_header("content-type", if is_multipart { media::essence(media_type) } else { media_type.to_owned() });
    Ok(())
}

/// The parts for one field: a file each, JSON for what has structure, and otherwise text.
fn parts(call: &Call, name: &str, value: &Value, encoding: Option<&Encoding>) -> Vec<Part> {
    let declared = encoding.and_then(|encoding| encoding.media_type.as_deref());
    let single = declared.filter(|declared| !declared.contains(['*', ',']));
    let part = |name: &str, media_type: Option<&str>, text: String| Part {
        name: name.to_owned(),
        file_name: None,
        media_type: media_type.map(str::to_owned),
        source: text.into_bytes().into(),
    };
    let files = call.uploads.iter().filter(|upload| upload.field == name).map(|upload| {
        let media_type = single.or(mime_guess::from_path(&upload.file_name).first_raw()).unwrap_or(media::BINARY);
        Part {
            file_name: Some(upload.file_name.clone()),
            source: upload.source.clone(),
            ..part(name, Some(media_type), String::new())
        }
    });
    let files: Vec<_> = files.collect();
    if !files.is_empty() {
        return files;
    }
    if encoding.is_some_and(|encoding| encoding.style.is_some() || encoding.explode.is_some()) && declared.is_none() {
        let written = style::form_field(name, value, encoding);
        return url::form_urlencoded::parse(written.as_bytes())
            .map(|(name, text)| part(&name, None, text.into_owned()))
            .collect();
    }
    let whole_as_json = single.is_some_and(|declared| Media::of(declared).is_json());
    let values = if whole_as_json { std::slice::from_ref(value) } else { json::items_or_self(value) };
    let each = |value: &Value| {
        part(name, single.or((value.is_object() || value.is_array()).then_some(media::JSON)), json::to_text(value))
    };
    values.iter().map(each).collect()
}
