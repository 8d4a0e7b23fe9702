//! A login through one of the API's own endpoints: sending it, and its renewal by a refresh token.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::grant::{self, Answer};
use super::oauth::Line;
use super::{Credentials, place};
use crate::error::{Control, Error, Kind, Result, Task, phrase};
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
            Some((_, name)) if name == "authorization" => request.set_header(name, format!("Bearer {secret}")),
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
        let mut answer = line.exchange(&form.request(line, user, secret)?)?;
        if matches!(answer.status, 403 | 419) && grant::is_against_forgery(&String::from_utf8_lossy(&answer.body)) {
            earlier = cookies_against_forgery(line, &answer);
            if let Some((name, value)) = grant::csrf_header(&earlier) {
                form.headers.extend([(name, value.expose().to_owned()), ("referer".to_owned(), form.url.clone())]);
                answer = line.exchange(&form.request(line, user, secret)?)?;
            }
        }
        check_accepted(line, &answer, secret)?;
        let fresh = Credentials { refresh_token: None, session: None, ..before.clone() };
        let granted = grant::token(line, &answer, &fresh, self.token_at.as_deref());
        let mut granted = granted
            .or_else(|| grant::session(&answer, earlier, &fresh).filter(|_| self.token_at.is_none()))
            .ok_or_else(|| no_token(&answer))?;
        if granted.session.is_some() {
            check_session(line, answer, secret)?;
        }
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

/// The cookies of the first place that hands out one against forgery. Laravel has a path for it.
fn cookies_against_forgery(line: &Line, refusal: &Answer) -> Vec<(String, String)> {
    let of_page = |path: &&str| Some(line.exchange(&Request::new("GET", refusal.url.join(path).ok()?)).ok()?.cookies());
    let mut all =
        std::iter::once(refusal.cookies()).chain(["", "/sanctum/csrf-cookie", "/"].iter().filter_map(of_page));
    all.find(|cookies| grant::csrf_header(cookies).is_some()).unwrap_or_default()
}

/// Servers set a cookie for a stranger too, so the pages that a login leads to must not turn the user away.
fn check_session(line: &Line, mut answer: Answer, secret: &Secret) -> Result<()> {
    const MOST_PAGES: usize = 4;
    const COMPLAINTS: [&str; 6] =
        ["invalid user", "invalid login", "invalid cred", "incorrect", "wrong password", "login failed"];
    for _ in 0..MOST_PAGES {
        let tags = html::tags(&answer.body);
        let words: String = tags.iter().filter(|tag| tag.name != "script").map(|tag| tag.text.as_str()).collect();
        let said = format!(
            "{} {}",
            if words.is_empty() { String::from_utf8_lossy(&answer.body) } else { words.into() },
            answer.url.query().unwrap_or_default()
        );
        let asks_again = tags.iter().filter(|tag| tag.get("type") == Some("password")).count() == 1;
        let complains = said.len() < 2000 && COMPLAINTS.iter().any(|words| said.to_lowercase().contains(words));
        if asks_again || complains || answer.status == 401 {
            return check_accepted(line, &Answer { status: 401, ..answer }, secret);
        }
        let next = answer.header("location").and_then(|place| answer.url.join(place).ok());
        match next.filter(|next| next.origin() == answer.url.origin() && answer.status / 100 == 3) {
            Some(next) => answer = line.exchange(&Request::new("GET", next))?,
            None => break,
        }
    }
    Ok(())
}

fn says_failed(reply: &Value) -> bool {
    let is_bad = |code: &Value| match code.as_i64() {
        Some(code) => !matches!(code, 0 | 1 | 200..300 | 20000),
        None => ["error", "fail", "failed", "failure"].contains(&json::to_text(code).to_lowercase().as_str()),
    };
    ["ok", "success"].iter().any(|key| reply[key] == false)
        || ["error", "errors", "mfa_required"].iter().any(|key| !json::is_blank(&reply[key]))
        || grant::texts(reply).len() <= 4
            && !grant::has_token(reply)
            && ["code", "status", "errcode"].iter().any(|key| is_bad(&reply[key]))
}

fn check_accepted(line: &Line, answer: &Answer, secret: &Secret) -> Result<()> {
    let led_to: Option<Url> = answer.header("location").and_then(|place| answer.url.join(place).ok());
    let is_sent_back =
        led_to.is_some_and(|place| place.path().trim_matches('/') == answer.url.path().trim_matches('/'));
    let asks_again =
        answer.json.is_null() && html::tags(&answer.body).iter().any(|tag| tag.get("type") == Some("password"));
    let kind = match answer.status {
        429 | 500.. => Kind::Unavailable,
        404 | 405 => Kind::NotFound,
        200..300 | 302 | 303 if !(is_sent_back || asks_again || says_failed(&answer.json)) => return Ok(()),
        _ => Kind::Unauthenticated,
    };
    let mut reply = answer.json.clone();
    line.redactor().mask_fields("", &mut reply);
    let said = line.redactor().redact(&json::to_text(&reply).replace(secret.expose(), MASK));
    let said = if said.is_empty() { format!("HTTP {}", answer.status) } else { text::shorten(&said, 300).into_owned() };
    let mut error = Error::new(kind, format!("the login was refused: {said}"));
    error.status = Some(answer.status);
    Err(match kind {
        Kind::Unavailable => error,
        Kind::NotFound => error.suggest("Check the login's path, and the API's base URL."),
        _ if matches!(answer.status, 400 | 422) => error.suggest(phrase!(
            "Check the user's name and the password. Give any other field that it wants in ",
            Control::Data,
            "."
        )),
        _ => error.suggest("Check the user's name and the password."),
    })
}

fn no_token(answer: &Answer) -> Error {
    let fields: Vec<String> = grant::texts(&answer.json).into_iter().map(|(path, _)| path).collect();
    let has = if fields.is_empty() { String::new() } else { format!("; it has {}", text::listing(&fields, 12)) };
    Error::new(Kind::Unauthenticated, format!("no token or session was found in the login's reply{has}"))
        .suggest(phrase!("Check the password. If it is right, name the token's field: ", Task::ExplainLogin))
}
