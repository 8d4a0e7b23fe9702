//! The shortcuts that every API gets: `+ensure` and `+edit`, derived from the operations of one kind of resource.
//!
//! `look` finds a resource by its `key` in a `listing`. `update` reads one and writes it back, in the `shape` that its
//! body has, and `compare` tells what differs. `ensure` and `edit` put those together, as a `run`.

mod compare;
mod edit;
mod ensure;
mod key;
mod listing;
mod look;
mod run;
mod shape;
mod update;

use std::sync::Arc;

use serde_json::Value;

pub use ensure::{check_can_look, unless_it_exists};
pub use listing::Listings;
pub use run::Run;
pub use shape::is_managed;

use crate::catalog::Api;
use crate::error::{Control, Error, Name, Result, Setting};
use crate::model::media::Media;
use crate::model::schema::{Type, View};
use crate::model::{self, Call, Derivation, Location, Operation, Pairing, Samples};
use crate::pipeline::Session;
use crate::request::coerce::REFERENCES;
use crate::request::{self, Data, Extent, Flag, Input, example};
use crate::{json, text};

/// A derived shortcut, with its operations.
pub struct Resource {
    pub pairing: Pairing,
    /// The create of an ensure, or the update of an edit.
    pub own: Arc<Operation>,
    pub list: Option<Arc<Operation>>,
    pub get: Option<Arc<Operation>>,
    pub update: Option<Arc<Operation>>,
    /// What the get replies, and what the list does.
    replies: [Samples; 2],
}

/// An update as it is used here: in a media type that holds fields, and with nothing demanded that ocli fills in.
fn for_changes(api: &Api, update: &Operation, replied: &Value) -> Arc<Operation> {
    let mut update = update.clone();
    let rank = |media_type: &str| match Media::of(media_type) {
        Media::MergePatch if !media_type.contains("strategic") => (0, Media::MergePatch),
        Media::MergePatch | Media::JsonPatch => (2, Media::JsonPatch),
        media => (1, media),
    };
    let content = update.bodies.iter().min_by_key(|content| rank(&content.media_type));
    (update.content_type, update.body_required) = (content.map(|content| content.media_type.clone()), false);
    // Kubernetes describes a merge patch as any object, and means the resource.
    for content in update.bodies.iter_mut().filter(|content| Media::of(&content.media_type) == Media::MergePatch) {
        if View::any(api, [&content.schema]).get("properties").is_none() && !replied.is_null() {
            content.schema = replied.clone();
        }
    }
    for parameter in &mut update.parameters {
        parameter.required &= !["ifmatch", "updatemask"].contains(&text::squash(&parameter.name).as_str());
    }
    Arc::new(update)
}

impl Resource {
    pub fn of(api: &Api, pairing: Pairing) -> Result<Self> {
        let named = |name: &Option<String>| name.as_ref().map_or(Ok(None), |name| api.operation(name));
        let samples =
            |read: &Option<Arc<Operation>>| read.as_ref().map_or(Ok(Samples::default()), |read| api.samples(read));
        let (list, get) = (named(&pairing.list)?, named(&pairing.get)?);
        let replies = [samples(&get)?, samples(&list)?];
        let update = named(&pairing.update)?.map(|update| for_changes(api, &update, &replies[0].schema));
        let own = if pairing.derivation == Derivation::Edit { update.clone() } else { api.operation(&pairing.own)? };
        let own = own.ok_or_else(|| Error::failed(format!("{} is not in the index", pairing.own)))?;
        Ok(Self { replies, pairing, own, list, get, update })
    }

    pub fn is_edit(&self) -> bool {
        self.pairing.derivation == Derivation::Edit
    }

    pub fn operations(&self) -> impl Iterator<Item = &Arc<Operation>> {
        [self.list.as_ref(), self.get.as_ref(), Some(&self.own), self.update.as_ref().filter(|_| !self.is_edit())]
            .into_iter()
            .flatten()
    }

    pub fn flags<'a>(&'a self, api: &'a Api) -> Vec<Flag<'a>> {
        let mut flags = request::flags_of(api, &self.own, self.own.preferred_content());
        flags.iter_mut().for_each(|flag| flag.required &= !self.is_edit() || flag.location != Location::Body);
        flags
    }

    /// The input of a valid call.
    pub fn example(&self, api: &Api) -> Vec<Setting> {
        let (mut settings, flags) = (example::settings(api, &self.own), self.flags(api));
        let mut fields: Vec<Flag> = flags.iter().filter(|flag| flag.location == Location::Body).cloned().collect();
        let within_metadata =
            request::dotted::Nested::find(&flags, "metadata.name").and_then(Result::ok).map(|nested| nested.leaf);
        fields.extend(within_metadata.filter(|name| !self.is_edit() && !name.declarations.is_empty()));
        let is_plain = |flag: &Flag| matches!(flag.view().types()[..], [Type::String | Type::Integer]);
        let is_key =
            |flag: &Flag| is_plain(flag) && key::is_natural(if flag.name.contains('.') { "name" } else { flag.wire });
        let by_get = self
            .get
            .as_ref()
            .filter(|_| self.list.is_none())
            .and_then(|get| model::placeholders(&get.path).last())
            .map(text::squash);
        fields.retain(|flag| !flag.is_file());
        if self.is_edit() {
            let is_in_path = |setting: &Setting| {
                flags.iter().any(|flag| flag.location != Location::Body && flag.name == setting.name.flag())
            };
            settings.retain(|setting| is_in_path(setting) || setting.name == Name::Control(Control::Params));
            let change = fields.iter().filter(|flag| is_plain(flag)).find_map(|field| example::of_field(api, field));
            settings.extend(change.unwrap_or_else(|| vec![Control::EditWith.set_to(".")]));
        } else if self.own.method != "PUT" {
            let is_given = |flag: &Flag| settings.iter().any(|setting| setting.name.flag() == flag.name);
            // Another field may belong to another variant.
            let is_union = self.own.preferred_content().is_some_and(|content| content.schema.get("oneOf").is_some());
            fields.sort_by_key(|flag| {
                let is_risky = is_union && !is_given(flag);
                (Some(text::squash(flag.wire)) != by_get, is_risky, !is_key(flag), !flag.required, !is_plain(flag))
            });
            let with_value =
                |field| Some((field, if is_given(field) { Vec::new() } else { example::of_field(api, field)? }));
            if let Some((field, value)) = fields.iter().find_map(with_value) {
                settings.extend(value);
                settings.extend((!is_key(field) && self.list.is_some()).then(|| Control::MatchOn.set_to(field.wire)));
            }
        }
        settings
    }

    /// The schema of a call's body.
    fn body<'a>(session: &'a Session, call: &'a Call) -> View<'a> {
        let content = call.content_type.as_deref().and_then(|media_type| call.operation.content(media_type));
        View::any(&*session.api, content.map(|content| &content.schema))
    }

    /// The schema of the body that changes one.
    fn written<'a>(&'a self, session: &'a Session) -> View<'a> {
        let content = self.update.as_ref().unwrap_or(&self.own).preferred_content();
        View::any(&*session.api, content.map(|content| &content.schema))
    }

    fn replied<'a>(&'a self, session: &'a Session) -> View<'a> {
        View::any(&*session.api, [&self.replies[0].schema])
    }

    /// The schema of a row of the list.
    fn listed<'a>(&'a self, session: &'a Session) -> View<'a> {
        let whole = View::any(&*session.api, [&self.replies[1].schema]);
        let members =
            |view: &View<'a>| view.properties().into_keys().map(|key| view.property(key).widened()).collect::<Vec<_>>();
        let near = [vec![whole.clone()], members(&whole), members(&whole).iter().flat_map(members).collect()].concat();
        near.iter().map(|view| view.items().widened()).max_by_key(|row| row.properties().len()).unwrap_or(whole)
    }

    /// A call of `operation` that goes where `call` does, with these further `params`.
    fn beside(
        &self,
        session: &Session,
        call: &Call,
        operation: &Arc<Operation>,
        mut params: json::Object,
    ) -> Result<Call> {
        let (own, theirs) = (&call.operation, operation.path_and_query().0);
        let in_path =
            |name: &str| call.get(Location::Path, name).or_else(|| own.path_value(&session.url_of(call).ok()?, name));
        // The same place in two paths may have two names.
        let shared = theirs
            .split('/')
            .zip(own.path.split('/'))
            .take_while(|(theirs, own)| theirs == own || theirs.starts_with('{') && own.starts_with('{'));
        for (name, own) in shared.flat_map(|(theirs, own)| model::placeholders(theirs).zip(model::placeholders(own))) {
            params.extend(
                in_path(model::placeholder_name(own)).map(|value| (model::placeholder_name(name).to_owned(), value)),
            );
        }
        let (flags, mut body) =
            (request::flags_of(&*session.api, operation, operation.preferred_content()), json::Object::new());
        let is_update = self.update.as_ref().is_some_and(|update| Arc::ptr_eq(update, operation));
        for flag in flags.iter().filter(|flag| !is_update || flag.location != Location::Body) {
            let given = if flag.location == Location::Path {
                in_path(flag.wire)
            } else {
                call.get(flag.location, flag.wire).filter(|_| flag.required || flag.location != Location::Body)
            };
            let given = given.or_else(|| {
                call.fields().get(flag.wire).cloned().filter(|_| flag.required && flag.location != Location::Path)
            });
            let is_shared = is_update || !["fields", "select", "$select", "If-Match", "dryRun"].contains(&flag.wire);
            let place = if flag.location == Location::Body { &mut body } else { &mut params };
            given.filter(|_| is_shared).into_iter().for_each(|given| _ = place.entry(flag.wire).or_insert(given));
        }
        let headers = call
            .headers
            .iter()
            .filter(|(name, _)| is_update || !name.to_lowercase().starts_with("if-"))
            .cloned()
            .collect();
        let data = if body.is_empty() { Data::None } else { Data::Value(body.into()) };
        let bound = session.binder(&request::no_files).bind_to(
            Extent::Patch,
            operation,
            &Input { params, data, headers, no_validate: true, ..Input::default() },
        )?;
        Ok(Call { identity: call.identity, confirmed: call.confirmed, ..bound })
    }

    /// The calls of `operation` that may be for this record, the likeliest first.
    fn calls_for(&self, session: &Session, create: &Call, operation: &Arc<Operation>, record: &Value) -> Vec<Call> {
        let record = match json::fields(record).collect::<Vec<_>>()[..] {
            [(_, inner @ Value::Object(_))] => inner,
            _ => record,
        };
        let field = |name: &str| {
            let named = |holder: &Value| {
                json::fields(holder).find(|(key, _)| text::squash(key) == name).map(|(_, value)| value.clone())
            };
            let value = named(record).or_else(|| named(&record["metadata"]))?;
            let label = ["login", "username", "slug", "name", "id"].iter().find_map(|key| value.get(key));
            Some(label.cloned().unwrap_or(value))
                .filter(|value| value.is_number() || value.as_str().is_some_and(|text| !text.is_empty()))
        };
        let guesses = |name: &str| {
            let last = text::words(name).pop().unwrap_or_default();
            let mut names = vec![text::squash(name), if last == "index" { "number".to_owned() } else { last }];
            // A parameter that is named for the resource, such as `{repo}`, may take its id or its name.
            names.extend(
                REFERENCES
                    .iter()
                    .chain(&["sid", "gid", "number"])
                    .filter(|_| !names.iter().any(|name| field(name).is_some()))
                    .map(|name| (*name).to_owned())
                    .collect::<Vec<_>>(),
            );
            indexmap::IndexSet::<Value>::from_iter(names.iter().filter_map(|name| field(name)))
        };
        let names: Vec<&str> = model::placeholders(operation.path_and_query().0).map(model::placeholder_name).collect();
        let Some((last, others)) = names.split_last() else {
            return self.beside(session, create, operation, json::Object::new()).into_iter().collect();
        };
        let is_creates = |name: &&&str| model::placeholders(&create.operation.path).any(|own| own == **name);
        let others: json::Object = others
            .iter()
            .filter(|name| !is_creates(name))
            .filter_map(|name| Some(((*name).to_owned(), field(&text::squash(name))?)))
            .collect();
        let is_named_by_path = create.operation.method == "PUT";
        let ids = if is_named_by_path { vec![Value::Null] } else { guesses(last).into_iter().collect() };
        let call = |id: Value| {
            let own = (!id.is_null()).then(|| ((*last).to_owned(), id));
            self.beside(session, create, operation, others.clone().into_iter().chain(own).collect()).ok()
        };
        ids.into_iter().filter_map(call).collect()
    }

    fn reads_of(&self, session: &Session, create: &Call, record: &Value) -> Vec<Call> {
        self.get.iter().flat_map(|get| self.calls_for(session, create, get, record)).collect()
    }
}
