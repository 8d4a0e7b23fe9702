//! What the reply to a login grants: a token, or a session's cookies.

use cookie::Cookie;
use http::HeaderMap;
use serde_json::Value;
use url::Url;

use super::credentials::CookieSession;
use super::oauth::Line;
use super::{Credentials, jwt};
use crate::secret::Secret;
use crate::{json, model, text};

/// In one word each, the surest first.
#[rustfmt::skip]
const TOKEN_NAMES: [&str; 14] = [
    "accesstoken", "access", "clienttoken", "authtoken", "token", "jwt", "accessjwt", "idtoken", "sessiontoken",
    "bearer", "apitoken", "apikey", "key", "secrettoken",
];
const LIFETIME_NAMES: [&str; 3] = ["expiresin", "leaseduration", "ttl"];

/// A whole reply to a login.
pub struct Answer {
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// Null where the body is no JSON.
    pub json: Value,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The names and values of the cookies that it sets.
    pub fn cookies(&self) -> Vec<(String, String)> {
        let all = self.headers.get_all("set-cookie").iter().filter_map(|set| Cookie::parse(set.to_str().ok()?).ok());
        let is_kept = |cookie: &Cookie| {
            !cookie.value_trimmed().is_empty() && cookie.max_age().is_none_or(|age| age.is_positive())
        };
        all.filter(is_kept).map(|cookie| (cookie.name().to_owned(), cookie.value().to_owned())).collect()
    }
}

/// A reply's plain values by path, the nearest to its top first.
pub fn texts(reply: &Value) -> Vec<(String, String)> {
    let (mut found, mut open) = (Vec::new(), std::collections::VecDeque::from([(String::new(), reply)]));
    while let Some((path, value)) = open.pop_front() {
        open.extend(json::fields(value).map(|(key, inner)| (model::member_name(&path, key), inner)));
        found.extend((value.is_number() || value.as_str() > Some("")).then(|| (path, json::to_text(value))));
    }
    found
}

fn last_word(path: &str) -> String {
    text::squash(path.rsplit('.').next().unwrap_or_default())
}

pub fn has_token(reply: &Value) -> bool {
    texts(reply).iter().any(|(path, _)| TOKEN_NAMES.contains(&last_word(path).as_str()))
}

/// `before` with the token that an answer holds. `at` is its path, where that is known.
pub fn token(line: &Line, answer: &Answer, before: &Credentials, at: Option<&str>) -> Option<Credentials> {
    let all = texts(&answer.json);
    let is_about_renewal = |path: &str| text::squash(path).contains("refresh");
    let named = |names: &[&str]| {
        names.iter().find_map(|name| all.iter().find(|(path, _)| last_word(path) == *name && !is_about_renewal(path)))
    };
    let in_header = |names: &[&str]| names.iter().find_map(|name| answer.header(name)).map(str::to_owned);
    let whole = || {
        let text = answer.json.as_str().or(std::str::from_utf8(&answer.body).ok())?.trim();
        let is_token = text.len() >= 16
            && text.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-._~+/=".contains(&letter));
        is_token.then(|| text.to_owned())
    };
    let token = match at {
        Some(path) => json::find(&answer.json, path.trim_start_matches('.'))
            .and_then(Value::as_str)
            .map(str::to_owned)
            .or_else(|| in_header(&[path])),
        None => named(&TOKEN_NAMES)
            .map(|(_, token)| token.clone())
            .or_else(|| in_header(&["authorization", "x-subject-token", "x-auth-token"]))
            .or_else(whole),
    }?;
    let now = line.unix_now();
    // Vault has a lease of 0 at the top, and the token's own further in.
    let stated =
        all.iter().filter(|(path, _)| LIFETIME_NAMES.contains(&last_word(path).as_str()) && !is_about_renewal(path));
    let stated = stated.filter_map(|(_, seconds)| seconds.parse().ok()).find(|seconds| *seconds > 0);
    let mut after = before.clone();
    after.is_bare = jwt::claims(&token).is_none() && named(&["tokentype"]).is_none();
    after.set_token(token.clone(), jwt::lifetime(&token, true, now).or(stated), now);
    let is_refresh_token = |path: &str| {
        is_about_renewal(path) && ["refresh", "refreshtoken", "token", "refreshjwt"].contains(&last_word(path).as_str())
    };
    let refresh = all.iter().find(|(path, _)| is_refresh_token(path)).map(|(_, token)| token.clone().into());
    after.refresh_token = refresh.or(after.refresh_token);
    after.tell(line.redactor());
    Some(after)
}

pub fn is_against_forgery(name: &str) -> bool {
    ["csrf", "xsrf"].iter().any(|word| name.to_lowercase().contains(word))
}

/// The header in which a framework wants its cookie against forgery repeated.
pub fn csrf_header(cookies: &[(String, String)]) -> Option<(String, Secret)> {
    let (name, value) = cookies.iter().rfind(|(name, _)| is_against_forgery(name))?;
    let header = match text::squash(name).as_str() {
        // Django's, and Tornado's.
        "csrftoken" if !name.contains(['_', '-']) => "x-csrftoken",
        "xsrf" => "x-xsrftoken",
        name if name.contains("xsrf") => "x-xsrf-token",
        _ => "x-csrf-token",
    };
    Some((header.to_owned(), text::percent_decode(value).into_owned().into()))
}

/// `before` with the session that an answer opens. `earlier` are the cookies of the page before it.
pub fn session(answer: &Answer, earlier: Vec<(String, String)>, before: &Credentials) -> Option<Credentials> {
    let set = answer.cookies();
    let is_session = |(name, _): &(String, String)| !is_against_forgery(name);
    // PHP keeps the page's session, and only redirects.
    let is_open = set.iter().any(is_session) || answer.status >= 300 && earlier.iter().any(is_session);
    let cookies = Vec::from_iter(earlier.into_iter().chain(set).collect::<indexmap::IndexMap<_, _>>());
    let in_header = answer.headers.iter().find(|(name, _)| is_against_forgery(name.as_str()));
    let in_header =
        in_header.and_then(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned().into())));
    let in_body = texts(&answer.json).into_iter().find(|(path, _)| is_against_forgery(path));
    let csrf =
        in_header.or(in_body.map(|(_, value)| ("x-csrf-token".to_owned(), value.into()))).or(csrf_header(&cookies));
    let mut after = Credentials { session: Some(CookieSession { csrf }), ..before.clone() };
    after.set_token(
        cookies.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; "),
        None,
        0,
    );
    is_open.then_some(after)
}
