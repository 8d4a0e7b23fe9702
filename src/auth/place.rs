//! Choosing among an operation's security schemes, and putting credentials where they say.

use base64::Engine;

use super::Credentials;
use crate::config::Profile;
use crate::error::{Error, Kind, Result, Task};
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
            (Some("aws-sigv4"), ..) => only(Place::Signature),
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
        Place::Certificate | Place::Signature => 5,
    }
}

/// One alternative's schemes, by whether there is a credential for them.
#[derive(Default)]
struct Assignment<'a> {
    met: Vec<(&'a Scheme, &'a Secret)>,
    lacking: Vec<&'a str>,
}

/// The plain token serves the best place, and every scheme that shares it.
fn assign<'a>(alternative: &'a Alternative, credentials: &'a Credentials) -> Assignment<'a> {
    let mut schemes: Vec<_> = alternative.iter().filter(|(_, scheme)| scheme.place != Place::Certificate).collect();
    schemes.sort_by_key(|(name, scheme)| (rank(&scheme.place), name.to_lowercase().contains("email")));
    let (mut assigned, mut place_of_token) = (Assignment::default(), None);
    for (name, scheme) in schemes {
        let basic = credentials.basic.as_ref().filter(|_| scheme.place == Place::Basic);
        let token =
            || credentials.token.as_ref().filter(|_| *place_of_token.get_or_insert(&scheme.place) == &scheme.place);
        match credentials.keys.get(name).or(basic).or_else(token) {
            Some(secret) => assigned.met.push((scheme, secret)),
            None => assigned.lacking.push(name),
        }
    }
    assigned
}

/// The alternative that the credentials suit best. It may be met only in part, which the server is left to judge.
fn choose<'a>(alternatives: &'a [Alternative], credentials: &'a Credentials) -> Assignment<'a> {
    let is_jwt = alternatives.len() > 1 && credentials.holds_jwt();
    let preference = |Assignment { met, lacking }: &Assignment| {
        let is_named = |secret: &Secret| credentials.keys.values().any(|key| std::ptr::eq(key, secret));
        (
            met.is_empty(),
            !lacking.is_empty(),
            std::cmp::Reverse(met.iter().filter(|(_, secret)| is_named(secret)).count()),
            met.iter().map(|(scheme, _)| rank(&scheme.place)).max(),
            // Django's plain tokens go under `Token`, and its JWTs under `Bearer`.
            met.iter().any(|(scheme, _)| if is_jwt { scheme.prefix.is_some() } else { scheme.takes_jwt }),
            met.len(),
        )
    };
    alternatives.iter().map(|alternative| assign(alternative, credentials)).min_by_key(preference).unwrap_or_default()
}

/// What may be amiss with the way that the credentials are sent.
pub struct Doubts {
    /// A scheme that is needed beside the others, and has no credential.
    pub lacking: Option<String>,
    /// Whether the word before the token is a guess.
    pub is_prefix_guessed: bool,
}

pub fn doubts(alternatives: &[Alternative], credentials: &Credentials) -> Doubts {
    let Assignment { met, lacking } = choose(alternatives, credentials);
    Doubts {
        lacking: lacking.first().filter(|_| !met.is_empty()).map(|name| (*name).to_owned()),
        is_prefix_guessed: met.iter().any(|(scheme, _)| scheme.is_bare_key),
    }
}

/// Adds the credentials by the best alternative.
pub fn apply(
    request: &mut Request,
    alternatives: &[Alternative],
    credentials: &Credentials,
    Connection { profile, redactor, .. }: &Connection,
) -> Result<()> {
    if let Some((session, cookies)) = credentials.session.as_ref().zip(credentials.token.as_ref()) {
        request.add_cookie(cookies.expose());
        if let Some((name, value)) = session.csrf.as_ref().filter(|_| request.method != "GET") {
            request.set_header(name, value.expose());
            request.set_header("referer", format!("{}/", model::origin(&request.url)));
        }
        return Ok(());
    }
    let (mut chosen, undeclared) =
        (choose(alternatives, credentials).met, Scheme { place: Place::Basic, ..Scheme::default() });
    // These schemes exist so that the password does not travel.
    let hides_password = |word: &&String| {
        ["digest", "ntlm", "negotiate", "scram"].iter().any(|own| word.to_lowercase().starts_with(own))
    };
    let would_show_password = chosen.iter().all(|(scheme, secret)| {
        scheme.prefix.iter().any(|word| hides_password(&word)) && secret.expose().contains(':')
    });
    let unspoken = alternatives.iter().flatten().filter_map(|(_, scheme)| scheme.prefix.as_ref()).find(hides_password);
    if let Some(word) = unspoken.filter(|_| would_show_password) {
        return Err(Error::new(
            Kind::Unauthenticated,
            format!("the API wants {word} authentication, which ocli does not speak; nothing was sent"),
        )
        .suggest("If the server also takes Basic, set the API's auth.type to basic."));
    }
    if chosen.is_empty() {
        chosen.extend(credentials.basic.as_ref().map(|basic| (&undeclared, basic)));
    }
    for (scheme, secret) in chosen {
        let (value, prefix) = (secret.expose(), profile.text("auth.prefix").or(scheme.prefix.as_deref()));
        let prefixed = |default: &str| match prefix.unwrap_or(default).trim() {
            prefix if prefix.is_empty() || value.contains(' ') => value.to_owned(),
            prefix => format!("{prefix} {value}"),
        };
        match &scheme.place {
            Place::Bearer if scheme.is_bare_key && credentials.is_bare => {
                request.set_header("authorization", prefixed(""))
            }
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
            Place::Key(..) | Place::Certificate | Place::Signature => {}
        }
    }
    Ok(())
}

pub fn basic(user_and_password: &str, redactor: &Redactor) -> String {
    let header = format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(user_and_password));
    redactor.remember(&header);
    header
}
