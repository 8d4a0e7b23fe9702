//! Binds a caller's input to an operation and checks it, giving the `Call`.

use std::sync::Arc;

use serde_json::Value;

use super::input::{self, GivenFlag, Input, Opener, Typed};
use super::{FileRule, Flag, Problems, Validator, bind_flags, body, coerce, flags_of};
use crate::catalog::Api;
use crate::config::Profile;
use crate::error::{Error, Result};
use crate::model::media::Media;
use crate::model::{Argument, Body, Call, Content, Location, Operation, Risk, Target};
use crate::{json, secret, text};

pub struct Binder<'a> {
    pub api: &'a Api,
    pub profile: &'a Profile,
    pub open: Opener<'a>,
}

impl Binder<'_> {
    /// A generated command's call.
    pub fn bind(&self, operation: &Arc<Operation>, input: &Input) -> Result<Call> {
        if let Some(cause) = &operation.broken {
            return Err(Error::description(format!("the description of {} is broken: {cause}", operation.name))
                .suggest(text::command_line(["ocli", "api", &operation.method, &operation.path])));
        }
        let (mut problems, validator) = (Problems::default(), Validator::default());
        let mut call = self.start(operation, input, &mut problems);
        let has_readable_data = problems.is_empty();
        let content = call.content_type.as_deref().and_then(|media_type| operation.content(media_type));
        let flags = self.flags(operation, content, input);
        if !has_readable_data && Flag::find(&flags, "body-data").is_some() {
            problems.add("--data is the whole body, and the field named data is --body-data");
        }
        if !input.no_validate {
            body::check_expected(&call, &mut problems);
        }
        if content.is_some_and(|content| matches!(Media::of(&content.media_type), Media::Form | Media::Multipart)) {
            retype_form(&mut call, &flags, &validator);
        }
        self.bind_params(&flags, input, &mut call, &validator, &mut problems);
        for (position, value) in bind_flags(&flags, input, self.open, &validator, &mut problems) {
            let flag = &flags[position];
            if let Some(item) = comma_list(flag, &value, input) {
                problems.comma_list(flag, item);
            }
            put(&mut call, flag, value, &mut problems);
        }
        self.fill_defaults(&flags, input, &mut call, &validator, &mut problems);
        if matches!(call.body, Body::None)
            && operation.body_required
            && content.is_some_and(|content| body::is_object(self.api, content))
        {
            call.body = Body::Value(Value::Object(json::Object::new()));
        }
        let missing: Vec<&Flag> = flags.iter().filter(|flag| flag.required && !has(&call, flag)).collect();
        problems.strays(&input.strays, &missing);
        for flag in missing {
            if flag.location == Location::Path || (flag.location != Location::Body && !input.no_validate) {
                problems.missing(flag);
            }
        }
        if !input.no_validate {
            validate_arguments(&call, &flags, &validator, &mut problems);
            if has_readable_data {
                body::validate(self.api, &call, content, &flags, &validator, &mut problems);
            }
        }
        let files = flags.iter().filter(|flag| flag.location == Location::Body && has(&call, flag) && flag.is_file());
        let files: Vec<_> = files.map(|flag| flag.wire).collect();
        body::attach_files(&mut call, &files, self.open, &mut problems);
        problems.finish().map(|()| call)
    }

    /// The operation's flags as they stand for this profile and this input.
    fn flags<'a>(&'a self, operation: &'a Operation, content: Option<&'a Content>, input: &Input) -> Vec<Flag<'a>> {
        let mut flags = flags_of(self.api, operation, content);
        for flag in &mut flags {
            if flag.location == Location::Header {
                flag.required &= !self.profile.family("header.").any(|(name, _)| name.eq_ignore_ascii_case(flag.wire));
            }
            let is_from_file = |given: &GivenFlag| {
                matches!(given.value, Typed::File(_)) && (given.name == flag.name || given.name == flag.wire)
            };
            if flag.file == FileRule::BySchema && input.flags.iter().any(is_from_file) && flag.is_untyped() {
                flag.file = FileRule::Always;
            }
        }
        flags
    }

    /// A raw call: `--params` is the query, `--from-file` fills body fields, and nothing is validated.
    pub fn bind_raw(&self, operation: &Arc<Operation>, url: url::Url, input: &Input) -> Result<Call> {
        let mut problems = Problems::default();
        let mut call = self.start(operation, input, &mut problems);
        call.target = Target::Url(url);
        for (name, value) in input.params.iter().filter(|(_, value)| !value.is_null()) {
            call.set(Location::Query, name, value.clone());
        }
        let takes_files =
            call.content_type.as_deref().is_some_and(|media_type| Media::of(media_type) == Media::Multipart);
        let mut files = Vec::new();
        for given in &input.flags {
            let Typed::File(path) = &given.value else {
                problems.usage(
                    format!(
                        "unknown flag --{} (a raw call takes its query as --params JSON and its body as --data JSON)",
                        given.name
                    ),
                    Vec::new(),
                );
                continue;
            };
            files.extend(takes_files.then_some(given.name.as_str()));
            match if takes_files { Ok(path.clone()) } else { input::read_text(path, self.open) } {
                Ok(text) if call.set(Location::Body, &given.name, text.as_str().into()) => {}
                Ok(_) => problems
                    .add(format!("--from-file {} fills a field of the body, and --data is not an object", given.name)),
                Err(error) => problems.add_error(error),
            }
        }
        problems.strays(&input.strays, &[]);
        body::attach_files(&mut call, &files, self.open, &mut problems);
        problems.finish().map(|()| call)
    }

    fn start(&self, operation: &Arc<Operation>, input: &Input, problems: &mut Problems) -> Call {
        let mut call = Call::new(Arc::clone(operation));
        let (content_types, headers): (Vec<_>, Vec<_>) =
            input.headers.iter().cloned().partition(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        call.headers = headers;
        secret::remember_headers(&call.headers);
        let asked = input.content_type.as_deref().or(content_types.last().map(|(_, value)| value.as_str()));
        let (media_type, body) = body::read(self.api, operation, &input.data, asked, self.open);
        for (name, _) in input.params.iter().filter(|(_, value)| value.is_null() && operation.risk == Risk::Destructive)
        {
            problems.add(format!("{name} is null, and leaving it out could widen a destructive call"));
        }
        call.content_type = Some(media_type);
        call.body = body.map_err(|error| problems.add_error(error)).unwrap_or_default();
        call
    }

    fn bind_params(
        &self,
        flags: &[Flag],
        input: &Input,
        call: &mut Call,
        validator: &Validator,
        problems: &mut Problems,
    ) {
        let parameters = || flags.iter().filter(|flag| flag.location != Location::Body);
        let key = call.operation.idempotency.clone();
        for (name, value) in input.params.iter().filter(|(_, value)| !value.is_null()) {
            let known =
                parameters().find(|flag| flag.wire == name).or_else(|| parameters().find(|flag| flag.name == *name));
            match (known, key.as_ref().filter(|key| key.name.eq_ignore_ascii_case(name))) {
                (Some(flag), _) => put(call, flag, coerce::from_json(flag, value.clone(), validator), problems),
                (None, Some(key)) => drop(call.set(key.location, &key.name, value.clone())),
                (None, None) if input.no_validate => drop(call.set(Location::Query, name, value.clone())),
                (None, None) => {
                    let wires: Vec<&str> = parameters().map(|flag| flag.wire).collect();
                    let hint = match text::nearest(name, wires.iter().copied()).first() {
                        _ if flags.iter().any(|flag| flag.wire == name) => {
                            "it is a body field, which goes in data".to_owned()
                        }
                        Some(near) => format!("did you mean {near}?"),
                        None if wires.is_empty() => "the command has none".to_owned(),
                        None => format!("the parameters are {}", text::listing(&wires, 15)),
                    };
                    problems.undescribed(format!("unknown parameter {name:?} ({hint})"));
                }
            }
        }
    }

    /// The profile's defaults, and then the description's for required parameters.
    fn fill_defaults(
        &self,
        flags: &[Flag],
        input: &Input,
        call: &mut Call,
        validator: &Validator,
        problems: &mut Problems,
    ) {
        // A null is a lookup that found nothing, and the default would turn the call to another resource.
        let is_null = |flag: &Flag| {
            flag.location == Location::Path
                && [flag.wire, &flag.name].iter().any(|name| input.params.get(*name).is_some_and(Value::is_null))
        };
        for (name, text) in self.profile.family("default.") {
            let Some(flag) = Flag::find(flags, name).filter(|flag| !has(call, flag) && !is_null(flag)) else {
                continue;
            };
            match coerce::from_texts(flag, &[text.to_owned()], validator) {
                Ok(value) => put(call, flag, value, problems),
                Err(cause) => problems.bad_value(flag, &format!("{cause}, in the profile's default.{name}")),
            }
        }
        for flag in flags.iter().filter(|flag| flag.required && flag.location != Location::Body) {
            if let Some(default) = super::example::usable_default(flag, validator).filter(|_| !has(call, flag)) {
                put(call, flag, default, problems);
            }
        }
    }
}

/// A form has only text, so `"true"` and `true` are the same there.
fn retype_form(call: &mut Call, flags: &[Flag], validator: &Validator) {
    let Body::Value(Value::Object(fields)) = &mut call.body else { return };
    for flag in flags.iter().filter(|flag| flag.location == Location::Body) {
        if let Some(field) = fields.get_mut(flag.wire) {
            *field = coerce::from_json(flag, field.take(), validator);
        }
    }
}

/// The only item of a body's list, where it was typed as `a,b`. Whoever repeats the flag means their commas.
fn comma_list<'v>(flag: &Flag, value: &'v Value, input: &Input) -> Option<&'v str> {
    let was_typed = |item: &str| {
        input
            .flags
            .iter()
            .any(|given| matches!(&given.value, Typed::Following(text) | Typed::Joined(text) if text == item))
    };
    let [Value::String(item)] = json::items(value) else { return None };
    let is_suspect = flag.location == Location::Body && coerce::reads_as_list(item) && was_typed(item);
    (is_suspect && !input.no_validate && !flag.is_file()).then_some(item)
}

fn validate_arguments(call: &Call, flags: &[Flag], validator: &Validator, problems: &mut Problems) {
    for Argument { location, name, value } in &call.arguments {
        let Some(flag) = flags.iter().find(|flag| flag.location == *location && flag.wire == name) else { continue };
        for violation in validator.check(&flag.constraints(), value) {
            problems.violation(Some(flag), &violation);
        }
    }
}

fn has(call: &Call, flag: &Flag) -> bool {
    match (&call.body, flag.location) {
        (Body::Value(body), Location::Body) => body.get(flag.wire).is_some(),
        (_, location) => call.get(location, flag.wire).is_some(),
    }
}

fn put(call: &mut Call, flag: &Flag, value: Value, problems: &mut Problems) {
    if flag.location != Location::Body {
        if let Some(text) =
            value.as_str().filter(|_| flag.location != Location::Path && secret::is_sensitive_name(flag.wire))
        {
            secret::remember(text);
        }
        call.set(flag.location, flag.wire, value);
        return;
    }
    match &mut call.body {
        // A field's name may hold a dot, so this is no path.
        Body::Value(Value::Object(fields)) => drop(fields.insert(flag.wire.to_owned(), value)),
        Body::None => call.body = Body::Value(Value::Object([(flag.wire.to_owned(), value)].into_iter().collect())),
        _ => problems.bad_value(flag, "it is a field of the body, and --data is not an object"),
    }
}
