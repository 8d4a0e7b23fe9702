//! Binds a caller's input to an operation and checks it, giving the `Call`.

use std::sync::Arc;

use serde_json::Value;

use super::input::{self, GivenFlag, Input, Opener, Typed};
use super::{Extent, FileRule, Filler, Flag, Form, Problems, body, coerce, flags_of, secrets};
use crate::catalog::Api;
use crate::config::Profile;
use crate::error::{Control, Error, Name, Phrase, Result, Task, phrase};
use crate::json;
use crate::model::media::Media;
use crate::model::schema::View;
use crate::model::{Body, Call, Content, Location, Operation, Risk, Target};
use crate::secret::Redactor;

pub struct Binder<'a> {
    pub api: &'a Api,
    pub profile: &'a Profile,
    /// Learns the secrets among the input.
    pub redactor: &'a Redactor,
    pub open: Opener<'a>,
}

impl Binder<'_> {
    pub fn filler<'a>(&'a self, flags: &'a [Flag<'a>], input: &'a Input) -> Filler<'a> {
        Filler { flags, input, profile: self.profile, open: self.open }
    }

    /// A generated command's call.
    pub fn bind(&self, operation: &Arc<Operation>, input: &Input) -> Result<Call> {
        self.bind_to(Extent::Whole, operation, input)
    }

    /// The same, where with `Extent::Patch` the body holds only the fields that are to change.
    pub fn bind_to(&self, extent: Extent, operation: &Arc<Operation>, input: &Input) -> Result<Call> {
        if let Some(cause) = &operation.broken {
            return Err(Error::description(phrase!(
                "the description of ",
                &operation.name,
                " is broken: ",
                cause.clone()
            ))
            .suggest(Task::CallRaw(operation.method.clone(), operation.path.clone())));
        }
        let mut problems = Problems::default();
        let mut call = self.start(operation, input, &mut problems);
        let has_readable_data = problems.is_empty();
        let content = call.content_type.as_deref().and_then(|media_type| operation.content(media_type));
        let is_multipart = call.content_type.as_deref().map(Media::of) == Some(Media::Multipart);
        let mut flags = self.flags(operation, content, is_multipart, input);
        flags.iter_mut().for_each(|flag| flag.required &= extent == Extent::Whole || flag.location != Location::Body);
        if let Some(field) = Flag::find(&flags, "body-data").filter(|_| !has_readable_data) {
            problems.add(phrase!(Control::Data, " is the whole body, and the field named data is ", field.named()));
        }
        if !input.no_validate {
            body::check_expected(&call, &mut problems);
        }
        if content.is_some_and(|content| matches!(Media::of(&content.media_type), Media::Form | Media::Multipart)) {
            retype_form(&mut call, &flags);
        }
        let filler = self.filler(&flags, input);
        let mut form = CallForm { call: &mut call, takes_any: input.no_validate };
        filler.take_given(&mut form, &mut problems);
        filler.complete(&mut form, &mut problems);
        let is_given_file = |flag: &&Flag| flag.location == Location::Body && form.has(flag) && flag.is_file();
        let files: Vec<_> = flags.iter().filter(is_given_file).map(|flag| flag.wire).collect();
        if matches!(call.body, Body::None)
            && operation.body_required
            && content.is_some_and(|content| body::is_object(self.api, content))
        {
            call.body = Body::Value(Value::Object(json::Object::new()));
        }
        let whole = View::any(self.api, content.map(|content| &content.schema));
        secrets::remember(&call, &flags, &whole, self.redactor);
        if has_readable_data && !input.no_validate {
            body::validate(self.api, &call, content, &flags, extent, &mut problems);
        }
        body::attach_files(&mut call, &files, self.open, &mut problems);
        body::write_xml(self.api, &mut call, &mut problems);
        problems.finish().map(|()| call)
    }

    /// The operation's flags as they stand for this profile and this input.
    fn flags<'a>(
        &'a self,
        operation: &'a Operation,
        content: Option<&'a Content>,
        is_multipart: bool,
        input: &Input,
    ) -> Vec<Flag<'a>> {
        let mut flags = flags_of(self.api, operation, content);
        for flag in &mut flags {
            if flag.location == Location::Header {
                flag.required &= !self.profile.family("header.").any(|(name, _)| name.eq_ignore_ascii_case(flag.wire));
            }
            let is_a_file = |given: &GivenFlag| match &given.value {
                Typed::File(path) if given.name == flag.name || given.name == flag.wire => {
                    // Telegram takes a photo's address or the photo in one field.
                    let is_binary = || mime_guess::from_path(path).first_raw().map(Media::of) == Some(Media::Binary);
                    flag.file == FileRule::BySchema && flag.is_untyped()
                        || is_multipart
                            && flag.location == Location::Body
                            && (flag.view().text("format") == "uri" || is_binary())
                }
                _ => false,
            };
            if input.flags.iter().any(is_a_file) {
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
                let (query, body) = (Control::Params.set_to("JSON"), Control::Data.set_to("JSON"));
                let hint = phrase!(" (a raw call takes its query as ", query, " and its body as ", body, ")");
                problems.usage(phrase!("unknown flag ", Name::given(&given.name), hint), Vec::new());
                continue;
            };
            files.extend(takes_files.then_some(given.name.as_str()));
            match if takes_files { Ok(path.clone()) } else { input::read_text(path, self.open) } {
                Ok(text) if call.set(Location::Body, &given.name, text.as_str().into()) => {}
                Ok(_) => problems.add(phrase!(
                    Control::FromFile.set_to(&given.name),
                    " fills a field of the body, and ",
                    not_an_object()
                )),
                Err(error) => problems.add_error(error),
            }
        }
        secrets::remember(&call, &[], &View::any(self.api, []), self.redactor);
        problems.strays(&input.strays, &[]);
        body::write_xml(self.api, &mut call, &mut problems);
        body::attach_files(&mut call, &files, self.open, &mut problems);
        problems.finish().map(|()| call)
    }

    fn start(&self, operation: &Arc<Operation>, input: &Input, problems: &mut Problems) -> Call {
        let mut call = Call::new(Arc::clone(operation));
        let (content_types, headers): (Vec<_>, Vec<_>) =
            input.headers.iter().cloned().partition(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        call.headers = headers;
        self.redactor.remember_headers(&call.headers);
        let asked = input.content_type.as_deref().or(content_types.last().map(|(_, value)| value.as_str()));
        let (media_type, body) = body::read(self.api, operation, &input.data, asked, self.open);
        for (name, _) in input.params.iter().filter(|(_, value)| value.is_null() && operation.risk == Risk::Destructive)
        {
            problems.add(format!("{name} is null, and leaving it out could widen a destructive call"));
        }
        call.body = body.map_err(|error| problems.add_error(error)).unwrap_or_default();
        if let (Body::Value(body), Some(content)) =
            (&mut call.body, operation.content(&media_type).filter(|_| input.converts_data))
        {
            *body = coerce::retyped(&View::with_subtypes(self.api, &content.schema), body.take());
        }
        call.content_type = Some(media_type);
        call
    }
}

/// A call that is being filled.
struct CallForm<'a> {
    call: &'a mut Call,
    /// Whether a parameter that the description lacks goes in the query.
    takes_any: bool,
}

impl Form for CallForm<'_> {
    fn has(&self, flag: &Flag) -> bool {
        match (&self.call.body, flag.location) {
            (Body::Value(body), Location::Body) => body.get(flag.wire).is_some(),
            (_, location) => self.call.get(location, flag.wire).is_some(),
        }
    }

    fn parameter(&self, flag: &Flag) -> Option<&Value> {
        let mut arguments = self.call.arguments.iter();
        Some(&arguments.find(|argument| argument.location == flag.location && argument.name == flag.wire)?.value)
    }

    fn value(&self, flag: &Flag) -> Option<Value> {
        match (&self.call.body, flag.location) {
            (Body::Value(body), Location::Body) => body.get(flag.wire).cloned(),
            _ => self.parameter(flag).cloned(),
        }
    }

    fn put(&mut self, flag: &Flag, value: Value) -> Result<(), Phrase> {
        if flag.location != Location::Body {
            self.call.set(flag.location, flag.wire, value);
            return Ok(());
        }
        match &mut self.call.body {
            // A field's name may hold a dot, so this is no path.
            Body::Value(Value::Object(fields)) => drop(fields.insert(flag.wire.to_owned(), value)),
            Body::None => {
                self.call.body = Body::Value(Value::Object([(flag.wire.to_owned(), value)].into_iter().collect()))
            }
            _ => return Err(phrase!("it is a field of the body, and ", not_an_object())),
        }
        Ok(())
    }

    fn put_unlisted(&mut self, name: &str, value: &Value) -> bool {
        let key = self.call.operation.idempotency.clone().filter(|key| key.name.eq_ignore_ascii_case(name));
        match key {
            Some(key) => self.call.set(key.location, &key.name, value.clone()),
            None => self.takes_any && self.call.set(Location::Query, name, value.clone()),
        }
    }
}

fn not_an_object() -> Phrase {
    phrase!(Control::Data, " is not an object")
}

/// A form has only text, so `"true"` and `true` are the same there.
fn retype_form(call: &mut Call, flags: &[Flag]) {
    let Body::Value(Value::Object(fields)) = &mut call.body else { return };
    for flag in flags.iter().filter(|flag| flag.location == Location::Body) {
        if let Some(field) = fields.get_mut(flag.wire) {
            *field = coerce::from_json(flag, field.take());
        }
    }
}
