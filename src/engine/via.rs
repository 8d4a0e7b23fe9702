//! Which of an API's operations log in, and which of their inputs take the user's name and the secret.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::auth::{Form, Via};
use crate::catalog::Api;
use crate::command::Command;
use crate::error::{Error, Result, phrase};
use crate::model::media::Media;
use crate::model::schema::Type;
use crate::model::{Call, Location, Operation, Risk, Target};
use crate::pipeline::Session;
use crate::request::dotted::{self, Nested};
use crate::request::{self, Flag, GivenFlag, Input, Opener, Typed};
use crate::secret::{self, Secret};
use crate::{json, text};

#[rustfmt::skip]
const USER_NAMES: [&str; 12] = [
    "username", "user", "login", "email", "roleid", "identifier", "identity", "userid", "clientid", "account", "name", "id",
];
const LOGIN_WORDS: [&str; 10] =
    ["login", "signin", "authenticate", "auth", "token", "tokens", "session", "sessions", "jwt", "obtain"];

const MOST_NESTED_FIELDS: usize = 200;

/// An input that holds one text.
struct Field {
    flag: String,
    location: Location,
    /// Its wire name, dotted where it is nested.
    path: String,
    is_secret: bool,
    is_required: bool,
}

impl Field {
    fn holder(&self) -> Option<&str> {
        self.path.rsplit_once('.').map(|(holder, _)| holder)
    }

    fn word(&self) -> String {
        text::squash(self.path.rsplit('.').next().unwrap_or_default())
    }
}

fn fields_of(api: &Api, operation: &Operation) -> Vec<Field> {
    let flags = request::flags_of(api, operation, operation.preferred_content());
    let field = |flag: &Flag, path: String| {
        let is_secret = flag.view().text("format") == "password" || secret::is_sensitive_name(path.rsplit('.').next()?);
        let is_text = flag.view().types().iter().all(|kind| matches!(kind, Type::String | Type::Null));
        is_text.then(|| Field {
            flag: flag.name.clone(),
            location: flag.location,
            path,
            is_secret,
            is_required: flag.required,
        })
    };
    let (mut all, mut open) = (Vec::new(), VecDeque::from_iter(flags.iter().map(|flag| flag.name.clone())));
    all.extend(flags.iter().filter_map(|flag| field(flag, flag.wire.to_owned())));
    for _ in 0..MOST_NESTED_FIELDS {
        let Some(holder) = open.pop_front() else { break };
        for (name, _) in dotted::members(&flags, &holder) {
            let Some(Ok(nested)) = Nested::find(&flags, &name) else { continue };
            all.extend(field(&nested.leaf, nested.full_name().replacen(&nested.parent.name, nested.parent.wire, 1)));
            open.push_back(name);
        }
    }
    all
}

/// The inputs for the user's name and for the secret.
fn roles(api: &Api, operation: &Operation) -> (Option<Field>, Option<Field>) {
    let (secrets, mut others): (Vec<_>, Vec<_>) =
        fields_of(api, operation).into_iter().partition(|field| field.is_secret);
    let rank = |field: &Field| USER_NAMES.iter().position(|name| *name == field.word());
    others.retain(|field| rank(field).is_some() || field.is_required && field.word().ends_with("name"));
    let secret = secrets.into_iter().min_by_key(|field| (!field.word().contains("pass"), !field.is_required));
    let is_apart = |field: &Field| secret.as_ref().is_some_and(|secret| secret.holder() != field.holder());
    let user =
        others.into_iter().min_by_key(|field| (is_apart(field), !field.is_required, rank(field).unwrap_or(usize::MAX)));
    (user, secret)
}

fn is_at_a_login(path: &str) -> bool {
    let fixed = path.split('/').rfind(|segment| !segment.is_empty() && !segment.starts_with('{')).unwrap_or_default();
    text::words(fixed).iter().chain([&text::squash(fixed)]).any(|word| LOGIN_WORDS.contains(&word.as_str()))
}

fn posts_at(api: &Api, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Arc<Operation>>> {
    let entries = api.entries()?.into_iter().filter(|entry| entry.method == "POST" && is_wanted(&entry.path));
    entries.filter_map(|entry| api.operation(&entry.name).transpose()).collect()
}

/// The names of the operations that seem to log in.
pub fn likely(api: &Api) -> Result<Vec<String>> {
    let mut all = posts_at(api, is_at_a_login)?;
    all.retain(|operation| matches!(roles(api, operation), (Some(_), Some(_))));
    all.sort_by_key(|operation| (!operation.path.to_lowercase().contains("login"), operation.path.len()));
    Ok(all.iter().map(|operation| operation.name.clone()).collect())
}

/// A login that lacks only the user's name and the secret.
pub struct Login<'a> {
    session: &'a Session,
    operation: Arc<Operation>,
    /// For one that the description lacks.
    url: Option<url::Url>,
    input: Input,
    user: Option<Field>,
    secret: Option<Field>,
}

impl<'a> Login<'a> {
    pub fn new(session: &'a Session, command: &Command, input: &Input) -> Result<Self> {
        let (mut input, api) = (input.clone(), &session.api);
        let (operation, url) = match command {
            Command::Generated(operation) => (Arc::clone(operation), None),
            Command::Raw { method, path } => match api.referred_to(&format!("{} {path}", method.to_uppercase()))? {
                Some(described) if described.path.trim_end_matches('/') == path.trim_end_matches('/') => {
                    (described, None)
                }
                _ => request::locate_raw(api, session.servers(), method, path, &mut input.params)
                    .map(|(operation, url)| (operation, Some(url)))?,
            },
            _ => return Err(Error::usage("a login goes through one operation, and no shortcut")),
        };
        if operation.risk == Risk::Destructive {
            return Err(Error::usage(format!("{} is destructive, and no login", operation.key())));
        }
        let (user, secret) = roles(api, &operation);
        let user = user.filter(|user| url.is_none() || user.location != Location::Path);
        Ok(Self { session, operation, url, input, user, secret })
    }

    /// Whether it takes a user's name, and not only a key.
    pub fn takes_user(&self) -> bool {
        self.user.is_some() || self.secret.is_none()
    }

    pub fn to_via(
        &self,
        command: &str,
        user: &str,
        secret: &Secret,
        token_at: Option<String>,
        open: Opener,
    ) -> Result<Via> {
        let (session, is_undescribed) = (self.session, self.operation.name.is_empty());
        let mut input = self.input.clone();
        let mut call = match &self.url {
            Some(url) => session.binder(open).bind_raw(&self.operation, url.clone(), &input)?,
            None => {
                let given = self.user.iter().filter(|_| !user.is_empty()).map(|field| (field, user));
                input.flags.extend(given.chain(self.secret.iter().map(|field| (field, secret.expose()))).map(
                    |(field, value)| GivenFlag { name: field.flag.clone(), value: Typed::Joined(value.to_owned()) },
                ));
                session.binder(open).bind(&self.operation, &input)?
            }
        };
        if let Some(field) = self.user.as_ref().filter(|_| self.url.is_some() && !user.is_empty()) {
            call.set(field.location, &field.path, user.into());
        }
        let secret_at = self.secret.as_ref().map(|field| (field.location, field.path.clone()));
        let secret_at = secret_at.or(is_undescribed.then(|| (Location::Body, "password".to_owned())));
        // As with OAuth, a login is not a call. Anything else must not get past policy by this way.
        if secret_at.is_none() || call.operation.method != "POST" || !is_at_a_login(&call.operation.path) {
            session.check(&call).map_err(|error| error.within(phrase!("it does not look like a login")))?;
        }
        let (login, refresh) = (self.form(call, secret_at)?, self.refresh()?);
        Ok(Via { command: command.to_owned(), login, refresh, is_undescribed, token_at })
    }

    fn form(&self, mut call: Call, secret_at: Option<(Location, String)>) -> Result<Form> {
        call.arguments
            .retain(|own| secret_at.as_ref().is_none_or(|(place, name)| (own.location, &own.name) != (*place, name)));
        let of_parameters = call.arguments.iter().filter(|own| own.location == Location::Header);
        let mut headers: Vec<_> = of_parameters.map(|own| (own.name.clone(), json::to_text(&own.value))).collect();
        headers.extend(
            self.session.connection.profile.family("header.").map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        headers.extend(call.headers.iter().cloned());
        let mut fields = call.fields().clone();
        if let Some((Location::Body, path)) = &secret_at {
            json::find_mut(&mut fields, path).into_iter().for_each(|secret| *secret = serde_json::Value::Null);
        }
        Ok(Form {
            method: call.operation.method.clone(),
            url: self.session.url_of(&call)?.into(),
            headers,
            is_json: call.content_type.as_deref().is_none_or(|media_type| Media::of(media_type).is_json()),
            fields,
            secret_at,
        })
    }

    /// The operation nearest to the login that takes a refresh token.
    fn refresh(&self) -> Result<Option<Form>> {
        let api = &self.session.api;
        let shared =
            |path: &str| path.chars().zip(self.operation.path.chars()).take_while(|(one, other)| one == other).count();
        let all = posts_at(api, |path| path.to_lowercase().contains("refresh") && !path.contains('{'))?;
        let takes_token = |operation: Arc<Operation>| {
            let field = fields_of(api, &operation).into_iter().find(|field| field.word().starts_with("refresh"));
            // One with no body takes it as the bearer.
            let is_beside = operation
                .path
                .trim_end_matches('/')
                .rsplit_once('/')
                .is_some_and(|(folder, _)| self.operation.path.starts_with(folder));
            let as_bearer =
                (operation.bodies.is_empty() && is_beside).then(|| (Location::Header, "authorization".to_owned()));
            Some((field.map(|field| (field.location, field.path)).or(as_bearer)?, operation))
        };
        let Some((place, operation)) =
            all.into_iter().filter_map(takes_token).max_by_key(|(_, operation)| shared(&operation.path))
        else {
            return Ok(None);
        };
        let content_type = operation.preferred_content().map(|content| content.media_type.clone());
        let call = Call { content_type, target: Target::Operation, ..Call::new(operation) };
        self.form(call, Some(place)).map(Some)
    }
}
