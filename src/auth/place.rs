//! Choosing among an operation's security schemes, and putting credentials where they say.

use base64::Engine;

use super::Credentials;
use crate::config::Profile;
use crate::error::{Error, Result, Task};
use crate::model::{self, Info, Location, Operation, Place, Request, Scheme};
use crate::secret::{MASK, Redactor, Secret};
use crate::text;
use crate::transport::Connection;

/// Schemes that are used together, by name.
pub type Alternative = Vec<(String, Scheme)>;

/// The ways in which a credential may be sent, after the profile has had its say. None for a public call.
pub fn accepted(info: &Info, profile: &Profile, operation: &Operation) -> Result<Vec<Alternative>> {
    let only = |place: Place| vec![vec![(String::new(), Scheme { place, ..Scheme::default() })]];
    let named = |name: &String| (name.clone(), info.schemes.get(name).cloned().unwrap_or_default());
    let is_public =
        operation.security.as_ref().is_some_and(|alternatives| alternatives.iter().all(|needed| needed.is_empty()));
    let key_name = profile.text("auth.name");
    Ok(
        match (
            profile.text("auth.type").or(key_name.map(|_| "api-key")),
            profile.text("auth.scheme"),
            &operation.security,
        ) {
            (Some("none"), ..) => Vec::new(),
            // The profile's own word outranks a description that calls everything public.
            (Some("basic"), ..) => only(Place::Basic),
            (Some("api-key"), ..) => {
                let location = [Location::Query, Location::Cookie]
                    .into_iter()
                    .find(|place| profile.text("auth.in") == Some(place.name()));
                only(Place::Key(location.unwrap_or(Location::Header), key_name.unwrap_or("X-API-Key").to_owned()))
            }
            (Some(_), ..) => only(Place::Bearer),
            _ if is_public => Vec::new(),
            (_, Some(name), _) if !info.schemes.contains_key(name) => {
                let known: Vec<_> = info.schemes.keys().collect();
                return Err(Error::usage(format!(
                    "auth.scheme is {name:?}, and the description has {}",
                    text::listing(&known, 10)
                ))
                .suggest(Task::ListSettings));
            }
            (_, Some(name), _) => vec![vec![named(&name.to_owned())]],
            (.., Some(alternatives)) => alternatives
                .iter()
                .filter(|needed| !needed.is_empty())
                .map(|needed| needed.keys().map(named).collect())
                .collect(),
            _ if info.schemes.is_empty() => only(Place::Bearer),
            _ => info.schemes.keys().map(|name| vec![named(name)]).collect(),
        },
    )
}

/// How well a plain token suits a place: bearer, then a header, then the query.
fn rank(place: &Place) -> usize {
    match place {
        Place::Bearer => 0,
        Place::Key(Location::Header, _) => 1,
        Place::Key(Location::Query, _) => 2,
        Place::Key(..) => 3,
        Place::Basic => 4,
        Place::Certificate => 5,
    }
}

/// Each scheme with its credential, or the name of one that has none. The plain token serves once.
fn assign<'a>(
    alternative: &'a Alternative,
    credentials: &'a Credentials,
) -> Result<Vec<(&'a Scheme, &'a Secret)>, String> {
    let mut token = credentials.token.as_ref();
    let mut schemes: Vec<_> = alternative.iter().filter(|(_, scheme)| scheme.place != Place::Certificate).collect();
    schemes.sort_by_key(|(_, scheme)| rank(&scheme.place));
    let each = schemes.into_iter().map(|(name, scheme)| {
        let basic = credentials.basic.as_ref().filter(|_| scheme.place == Place::Basic);
        Ok((scheme, credentials.keys.get(name).or(basic).or_else(|| token.take()).ok_or_else(|| name.clone())?))
    });
    each.collect()
}

/// Adds the credentials by the best alternative that they satisfy. The error names a scheme that lacks one.
pub fn apply(
    request: &mut Request,
    alternatives: &[Alternative],
    credentials: &Credentials,
    Connection { profile, redactor, .. }: &Connection,
) -> Result<(), String> {
    let (met, unmet): (Vec<_>, Vec<_>) =
        alternatives.iter().map(|alternative| assign(alternative, credentials)).partition(Result::is_ok);
    let preference = |assigned: &Vec<(&Scheme, &Secret)>| {
        let named = assigned
            .iter()
            .filter(|(_, secret)| credentials.keys.values().any(|key| std::ptr::eq(key, *secret)))
            .count();
        (
            std::cmp::Reverse(named),
            assigned.is_empty(),
            assigned.iter().map(|(scheme, _)| rank(&scheme.place)).max(),
            assigned.len(),
        )
    };
    let undeclared = Scheme { place: Place::Basic, ..Scheme::default() };
    let chosen = match (met.into_iter().flatten().min_by_key(preference), &credentials.basic) {
        (Some(chosen), _) => chosen,
        (None, Some(basic)) if alternatives.iter().all(|alternative| alternative.len() == 1) => {
            vec![(&undeclared, basic)]
        }
        (None, _) => return unmet.into_iter().next().map_or(Ok(()), |first| first.map(drop)),
    };
    for (scheme, secret) in chosen {
        let (value, prefix) = (secret.expose(), profile.text("auth.prefix").or(scheme.prefix.as_deref()));
        let prefixed = |default: &str| match prefix.unwrap_or(default).trim() {
            prefix if prefix.is_empty() || value.contains(' ') => value.to_owned(),
            prefix => format!("{prefix} {value}"),
        };
        match &scheme.place {
            Place::Bearer => request.set_header("authorization", prefixed("Bearer")),
            Place::Basic if value.ends_with(MASK) => request.set_header("authorization", format!("Basic {MASK}")),
            Place::Basic if value.starts_with("Basic ") => request.set_header("authorization", value),
            // A key may be the user's name, with no password, as Stripe's is.
            Place::Basic => request.set_header(
                "authorization",
                basic(&if value.contains(':') { value.to_owned() } else { format!("{value}:") }, redactor),
            ),
            Place::Key(Location::Query, name) => {
                model::retain_query(&mut request.url, |pair| model::name_in_pair(pair) != *name);
                let others = request.url.query().map(|others| format!("{others}&")).unwrap_or_default();
                let value = if value.ends_with(MASK) { MASK.to_owned() } else { text::percent_encode(value) };
                request.url.set_query(Some(&format!("{others}{}={value}", text::percent_encode(name))));
            }
            Place::Key(Location::Cookie, name) => request.add_cookie(&format!("{name}={value}")),
            Place::Key(_, name) if request.header(&name.to_ascii_lowercase()).is_none() => {
                request.set_header(name, prefixed(""))
            }
            Place::Key(..) | Place::Certificate => {}
        }
    }
    Ok(())
}

pub fn basic(user_and_password: &str, redactor: &Redactor) -> String {
    let header = format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(user_and_password));
    redactor.remember(&header);
    header
}
