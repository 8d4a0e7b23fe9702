//! A login through one of the API's own endpoints: sending it, and its renewal by a refresh token.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::grant::{self, Answer};
use super::oauth::Line;
use super::{Credentials, place};
use crate::error::{Error, Kind, Result, Task, phrase};
use crate::html::{self, Tag};
use crate::model::{self, Location, Payload, Request, media};
use crate::secret::{MASK, Secret};
use crate::{json, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Via {
    /// As the user named it.
    pub command: String,
    pub login: Form,
    pub refresh: Option<Form>,
    /// Whether the description lacks it, so that it may be a web page's form.
    pub is_undescribed: bool,
    /// A reply path, where the user has given one.
    pub token_at: Option<String>,
}

/// A request that lacks only its secret.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub is_json: bool,
    pub fields: Value,
    /// With no place of its own, the secret goes as Basic.
    pub secret_at: Option<(Location, String)>,
}

impl Form {
    fn request(&self, line: &Line, user: &str, secret: &Secret) -> Result<Request> {
        let mut request = Request::new(&self.method, model::http_url(&self.url).map_err(Error::usage)?);
        request.set_header("accept", media::JSON);
        self.headers.iter().for_each(|(name, value)| request.set_header(name, value));
        let (mut fields, secret) = (self.fields.clone(), secret.expose());
        match &self.secret_at {
            Some((Location::Body, path)) if self.is_json => json::set(&mut fields, path, secret.into()),
            Some((Location::Body, name)) => json::extend(&mut fields, json!({name: secret})),
            Some((Location::Query, name)) => drop(request.url.query_pairs_mut().append_pair(name, secret)),
            Some((_, name)) => request.set_header(name, secret),
            None => request.set_header("authorization", place::basic(&format!("{user}:{secret}"), line.redactor())),
        }
        let pairs = json::fields(&fields).map(|(name, value)| (name, json::to_text(value)));
        let (media_type, body) = match self.is_json {
            _ if fields.is_null() => return Ok(request),
            true => (media::JSON, fields.to_string()),
            false => (media::FORM, url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()),
        };
        request.set_header("content-type", media_type);
        request.payload = Payload::Whole(body.into_bytes().into());
        Ok(request)
    }

    /// The form that a page holds, where it asks for a password.
    fn in_page(page: &Answer, user: &str, given: &Value) -> Option<Self> {
        let tags = html::tags(&page.body);
        let password = tags.iter().position(|tag| tag.get("type") == Some("password"))?;
        let start = tags[..password].iter().rposition(|tag| tag.name == "form")?;
        let inputs = || tags[start + 1..].iter().take_while(|tag| tag.name != "form").filter(|tag| tag.name == "input");
        let hidden = |tag: &Tag| Some((tag.get("name")?.to_owned(), tag.get("value").unwrap_or_default().to_owned()));
        let mut fields: Value = inputs().filter(|tag| tag.get("type") == Some("hidden")).filter_map(hidden).collect();
        let user_input = inputs().find(|tag| matches!(tag.get("type"), None | Some("text" | "email")));
        user_input.and_then(|tag| tag.get("name")).into_iter().for_each(|name| fields[name] = user.into());
        json::extend(&mut fields, given.clone());
        let action = page.url.join(tags[start].get("action").unwrap_or_default()).ok()?;
        Some(Self {
            method: "POST".to_owned(),
            url: Some(action).filter(|action| action.origin() == page.url.origin())?.into(),
            headers: vec![("referer".to_owned(), page.url.to_string()), ("accept".to_owned(), "*/*".to_owned())],
            is_json: false,
            fields,
            secret_at: Some((Location::Body, tags[password].get("name")?.to_owned())),
        })
    }
}

impl Via {
    /// `before` with a new token or session.
    pub(super) fn log_in(&self, line: &Line, before: &Credentials, user: &str, secret: &Secret) -> Result<Credentials> {
        line.redactor().remember(secret.expose());
        let (mut form, mut earlier) = (self.login.clone(), Vec::new());
        if self.is_undescribed {
            let page = line.exchange(&Request::new("GET", model::http_url(&form.url).map_err(Error::usage)?))?;
            form = Form::in_page(&page, user, &form.fields).unwrap_or_else(|| {
                let mut fields = json!({"username": user});
                json::extend(&mut fields, form.fields.clone());
                Form { fields, ..form.clone() }
            });
            earlier = page.cookies();
            form.headers.extend(grant::csrf_header(&earlier).map(|(name, value)| (name, value.expose().to_owned())));
        }
        let answer = line.exchange(&form.request(line, user, secret)?)?;
        check_accepted(line, &answer, secret)?;
        let fresh = Credentials { refresh_token: None, session: None, ..before.clone() };
        let granted = grant::token(line, &answer, &fresh, self.token_at.as_deref());
        let mut granted = granted
            .or_else(|| grant::session(&answer, earlier, &fresh).filter(|_| self.token_at.is_none()))
            .ok_or_else(|| no_token(&answer))?;
        granted.refresh_token.take_if(|_| self.refresh.is_none());
        Ok(granted)
    }

    pub(super) fn refresh(&self, line: &Line, current: &Credentials, token: &Secret) -> Result<Credentials> {
        let form =
            self.refresh.as_ref().ok_or_else(|| Error::new(Kind::Unauthenticated, "nothing renews this login"))?;
        let answer = line.exchange(&form.request(line, "", token)?)?;
        check_accepted(line, &answer, token)?;
        let at = |path| grant::token(line, &answer, current, path);
        at(self.token_at.as_deref()).or_else(|| at(None)).ok_or_else(|| no_token(&answer))
    }
}

fn check_accepted(line: &Line, answer: &Answer, secret: &Secret) -> Result<()> {
    let led_to: Option<Url> = answer.header("location").and_then(|place| answer.url.join(place).ok());
    let is_sent_back =
        led_to.is_some_and(|place| place.path().trim_matches('/') == answer.url.path().trim_matches('/'));
    let asks_again =
        answer.json.is_null() && html::tags(&answer.body).iter().any(|tag| tag.get("type") == Some("password"));
    let says_failed = ["ok", "success"].iter().any(|key| answer.json[key] == false);
    let kind = match answer.status {
        429 | 500.. => Kind::Unavailable,
        404 | 405 => Kind::NotFound,
        200..300 | 302 | 303 if !(is_sent_back || asks_again || says_failed) => return Ok(()),
        _ => Kind::Unauthenticated,
    };
    let said = line.redactor().redact(&json::to_text(&answer.json).replace(secret.expose(), MASK));
    let said = if said.is_empty() { format!("HTTP {}", answer.status) } else { text::shorten(&said, 300).into_owned() };
    let mut error = Error::new(kind, format!("the login was refused: {said}"));
    error.status = Some(answer.status);
    Err(match kind {
        Kind::Unavailable => error,
        Kind::NotFound => error.suggest("Check the login's path, and the API's base URL."),
        _ => error.suggest("Check the user's name and the password."),
    })
}

fn no_token(answer: &Answer) -> Error {
    let fields: Vec<String> = grant::texts(&answer.json).into_iter().map(|(path, _)| path).collect();
    let has = if fields.is_empty() { String::new() } else { format!("; it has {}", text::listing(&fields, 12)) };
    Error::new(Kind::Unauthenticated, format!("no token or session was found in the login's reply{has}"))
        .suggest(phrase!("Check the password. If it is right, name the token's field: ", Task::ExplainLogin))
}
