//! Links to a next page: finding them, and making the call that follows one.

use std::sync::Arc;

use serde_json::Value;
use url::Url;

use super::inputs::{Inputs, Role};
use super::names::Name;
use crate::error::{Error, Result};
use crate::model::{self, Body, Call, Location, Operation, Risk, Target};
use crate::pipeline::{Session, policy};
use crate::transport::Response;
use crate::{json, request, text};

/// The relation and target of a link that is written as an object, such as `{"rel": "next", "href": "..."}`.
pub fn in_object(link: &Value) -> Option<(String, String)> {
    const MOST_KEYS: usize = 8;
    let link = link.as_object().filter(|link| link.len() <= MOST_KEYS)?;
    let texts = || link.iter().filter_map(|(key, value)| Some((Name::of(key), value.as_str()?)));
    let (_, rel) = texts().find(|(key, _)| key.has(&["rel", "relation", "relationship"]))?;
    let (_, target) = texts().find(|(key, _)| key.is_link())?;
    Some((rel.to_owned(), target.to_owned()))
}

pub fn is_url(text: &str) -> bool {
    let starts = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
    // A cursor in base64 may start with a slash too.
    let is_path = text.starts_with('/') && !text.contains(['+', '=']) && text.matches('/').count() > 1;
    starts(&["http://", "https://", "?"])
        || is_path
        || text.split_once('?').is_some_and(|(_, query)| query.contains('='))
}

/// What the `Link` headers say.
#[derive(Default)]
pub struct Header {
    pub next: Option<String>,
    /// Whether any link is to another page, so that the lack of a next one means something.
    pub is_paged: bool,
}

/// The parts of a header between separators that are outside quotes and angle brackets.
fn split_outside(header: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut closer, mut is_escaped) = (None, false);
    header.split(move |letter: char| {
        match (closer, letter) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(end), _) => closer = Some(end).filter(|end| *end != letter),
            (None, '"') => closer = Some('"'),
            (None, '<') => closer = Some('>'),
            (None, _) => return letter == separator,
        }
        false
    })
}

pub fn in_headers(response: &Response) -> Header {
    let mut found = Header::default();
    for header in response.headers.get_all("link") {
        for link in split_outside(&String::from_utf8_lossy(header.as_bytes()), ',') {
            let mut parts = split_outside(link, ';');
            let target = parts.next().unwrap_or_default().trim().trim_start_matches('<').trim_end_matches('>');
            let parameters: Vec<_> = parts.filter_map(|parameter| parameter.split_once('=')).collect();
            let value = |wanted: &str| {
                let found = parameters.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted));
                Name::of(found.map_or("", |(_, value)| value))
            };
            let rel = value("rel");
            found.is_paged |= rel.has(&["next", "prev", "previous", "first", "last"]);
            // Sentry offers a next link for ever, and marks those that lead to nothing.
            if rel.has(&["next"]) && !value("results").has(&["false"]) {
                found.next.get_or_insert(target.to_owned());
            }
        }
    }
    found
}

/// A query pair's name as it is compared: `Tags[0]` and `tags[]` are both `tags`.
fn name_of(pair: &str) -> String {
    let name = model::name_in_pair(pair).to_lowercase();
    let index = name.rsplit_once('[').filter(|(_, index)| index.chars().all(|letter| "0123456789]".contains(letter)));
    index.map_or(&name[..], |(base, _)| base).to_owned()
}

fn pairs(url: &Url) -> impl Iterator<Item = &str> {
    url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty())
}

/// Follows the links of one list.
pub struct Follower<'a> {
    pub session: &'a Session,
    /// The first call, and its inputs.
    pub first: &'a Call,
    pub inputs: &'a Inputs,
}

impl Follower<'_> {
    /// The call for `link`, which came in the reply to `from`. It has those of the caller's filters that the
    /// link forgets, unless they `are_refused`.
    pub fn call(&self, from: &Url, link: &str, is_refused: impl Fn(&str) -> bool) -> Result<Call> {
        let Self { session, first, .. } = *self;
        let first_url = session.encode(first)?.url;
        let named = first.operation.paging.as_ref().and_then(|rule| rule.operation.as_deref());
        let named = named.map(|name| session.api.find(name)).transpose()?.flatten();
        let mut url = match named.as_ref().map(|operation| self.as_fragment(operation, link)).transpose()?.flatten() {
            Some(url) => url,
            None => self.resolve(from, link)?,
        };
        crate::auth::scrub(&mut url, from, session.redactor());
        let mut next = first.clone();
        if url.origin() == first_url.origin() {
            let is_same_path = url.path().trim_end_matches('/') == first_url.path().trim_end_matches('/');
            let other = if is_same_path { None } else { Some(named.map_or_else(|| self.read_at(&url), Ok)?) };
            let is_taken = |name: &str| {
                let described =
                    other.as_ref().filter(|other| !other.name.is_empty() && other.key() != first.operation.key());
                described.is_none_or(|other| other.parameters.iter().any(|own| own.name.eq_ignore_ascii_case(name)))
            };
            self.carry(&first_url, &mut url, |name| is_taken(name) && !is_refused(name));
            other.into_iter().for_each(|other| use_method(&mut next, &other.method));
        } else {
            use_method(&mut next, "GET");
        }
        next.arguments.retain(|argument| !matches!(argument.location, Location::Query | Location::Querystring));
        next.target = Target::Url(url);
        Ok(next)
    }

    /// The read at another path. The first call's POST could create something there.
    fn read_at(&self, url: &Url) -> Result<Arc<Operation>> {
        let at = |method| request::operation_at(&self.session.api, self.session.servers(), method, url);
        let same = at(&self.first.operation.method)?;
        if same.risk == Risk::Read && !same.name.is_empty() { Ok(same) } else { at("GET") }
    }

    /// Where the operation for next pages has a placeholder of its own, the link is only that part of a URL.
    fn as_fragment(&self, operation: &Operation, link: &str) -> Result<Option<Url>> {
        let given = |name: &str| self.first.get(Location::Path, model::placeholder_name(name));
        let path = operation.path_and_query().0;
        if model::placeholders(path).all(|name| given(name).is_some()) || model::http_url(link).is_ok() {
            return Ok(None);
        }
        let value =
            |name: &str| given(name).map_or(link.to_owned(), |value| text::percent_encode(&json::to_text(&value)));
        let base = self.session.servers().base(&operation.servers)?;
        let url = format!("{}{}", base.as_str().trim_end_matches('/'), model::substitute(path, value));
        model::http_url(&url).map(Some).map_err(unusable)
    }

    fn resolve(&self, from: &Url, link: &str) -> Result<Url> {
        let servers = self.session.servers();
        let (base, mut url) =
            (servers.base(&self.first.operation.servers)?, model::join_url(from, link).map_err(unusable)?);
        // A server behind a proxy or a base URL builds its links from the address that it believes it has.
        let is_declared = || {
            servers.replacement().is_some() && servers.declared_urls().iter().any(|own| own.origin() == url.origin())
        };
        if url.origin() != base.origin() && (policy::host_of(&url) == policy::host_of(&base) || is_declared()) {
            let rebased = base.join(&url[url::Position::BeforePath..]).ok();
            url = rebased.filter(|rebased| rebased.origin() == base.origin()).unwrap_or(url);
        }
        // One that is mounted under a prefix, as Confluence is, writes its paths without that prefix.
        let written =
            if model::http_url(link).is_ok() { url.path() } else { link.split('?').next().unwrap_or_default() };
        let tail = format!("/{}", written.trim_start_matches('/'));
        if url.origin() == from.origin() && tail.len() > 1 && from.path().ends_with(&tail) {
            url.set_path(from.path());
        }
        Ok(url)
    }

    /// Adds the pairs of the first request that `url` lacks, but for those that name a place in the list.
    fn carry(&self, first_url: &Url, url: &mut Url, is_wanted: impl Fn(&str) -> bool) {
        let kept = self.first.operation.paging.as_ref().map_or(&[][..], |rule| &rule.keep);
        let is_kept = |name: &str| kept.iter().any(|kept| kept.eq_ignore_ascii_case(name));
        let is_overruled = |name: &str| is_kept(name) && pairs(first_url).any(|pair| name_of(pair) == name);
        let is_place = |name: &str| {
            let is_named =
                |slot: &super::inputs::Slot| slot.inner.as_ref().unwrap_or(&slot.name).eq_ignore_ascii_case(name);
            let mut named = self.inputs.all.iter().filter(|input| is_named(&input.slot));
            named.any(|input| matches!(input.role, Role::Page | Role::Offset | Role::Cursor))
        };
        let own: Vec<&str> = pairs(url).filter(|pair| !is_overruled(&name_of(pair))).collect();
        let forgotten = pairs(first_url).filter(|pair| {
            let name = name_of(pair);
            !own.iter().any(|pair| name_of(pair) == name) && !is_place(&name) && is_wanted(&name)
        });
        let query = own.iter().copied().chain(forgotten).collect::<Vec<_>>().join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    }
}

fn use_method(call: &mut Call, method: &str) {
    if call.operation.method != method {
        call.operation = Arc::new(Operation { method: method.to_owned(), ..(*call.operation).clone() });
        (call.body, call.content_type) = (Body::None, None);
    }
}

fn unusable(cause: String) -> Error {
    Error::failed(cause).within("the link to the next page cannot be followed")
}

/// The names of the query pairs that `sent` has and `link` does not.
pub fn added(sent: &Url, link: &str) -> Vec<String> {
    let own: Vec<String> =
        link.split_once('?').into_iter().flat_map(|(_, query)| query.split('&')).map(name_of).collect();
    pairs(sent).map(name_of).filter(|name| !own.contains(name)).collect()
}
