//! The cookies that servers have set, which go back to them for as long as the connection is in use.

use std::collections::HashMap;
use std::sync::Mutex;

use http::HeaderMap;
use http::header::{COOKIE, SET_COOKIE};
use reqwest::cookie::{CookieStore, Jar};
use url::{Origin, Url};

use crate::parallel;

/// A jar for each origin, since a browser's rules would share a session among a host's ports.
#[derive(Default)]
pub struct Cookies(Mutex<HashMap<Origin, Jar>>);

impl Cookies {
    pub fn keep(&self, url: &Url, reply: &HeaderMap) {
        if reply.contains_key(SET_COOKIE) {
            parallel::lock(&self.0)
                .entry(url.origin())
                .or_default()
                .set_cookies(&mut reply.get_all(SET_COOKIE).iter(), url);
        }
    }

    /// Adds them to the request's own cookies, which keep their values.
    pub fn attach(&self, url: &Url, request: &mut HeaderMap) {
        let Some(kept) = parallel::lock(&self.0).get(&url.origin()).and_then(|jar| jar.cookies(url)) else { return };
        let name = |pair: &str| pair.split('=').next().unwrap_or_default().trim().to_owned();
        let own = request.get(COOKIE).map(|own| String::from_utf8_lossy(own.as_bytes()).into_owned());
        let kept = String::from_utf8_lossy(kept.as_bytes()).into_owned();
        let others = kept
            .split("; ")
            .filter(|pair| !own.iter().flat_map(|own| own.split(';')).any(|own| name(own) == name(pair)));
        let all = own.as_deref().into_iter().chain(others).collect::<Vec<_>>().join("; ");
        if let Ok(all) = http::HeaderValue::from_bytes(all.as_bytes()) {
            request.insert(COOKIE, all);
        }
    }
}
