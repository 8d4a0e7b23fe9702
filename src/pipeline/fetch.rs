//! Downloads descriptions, under the same rules for credentials and redirects as any call.

use std::sync::Arc;

use url::Url;

use super::exchange::Trip;
use super::{Settings, classify};
use crate::auth::{Attached, Auth};
use crate::catalog::{Api, Fetch, Source, registry};
use crate::config::Home;
use crate::error::{Error, Kind, Result};
use crate::model::{self, Identity, Info, Operation, Request};
use crate::openapi::{self, MAX_DESCRIPTION_BYTES};

/// `name` is the API that is being added or updated. `headers` go only to the source's own origin.
pub fn fetcher(
    home: &Home,
    name: Option<&str>,
    source: &Source,
    settings: &Settings,
    headers: &[(String, String)],
    allowed_origins: &[String],
) -> Fetch {
    let (home, name, settings, headers, allowed) =
        (home.clone(), name.map(str::to_owned), settings.clone(), headers.to_vec(), allowed_origins.to_vec());
    let entry = if let Source::Remote(url) = source { Some(url.clone()) } else { None };
    headers
        .iter()
        .filter(|(name, _)| crate::secret::is_sensitive_name(name))
        .for_each(|(_, value)| crate::secret::remember(value));
    let auth = std::sync::OnceLock::new();
    Arc::new(move |url: &Url| {
        let (auth, is_known) = auth
            .get_or_init(|| credentials_for(&home, name.as_deref(), entry.as_ref(), &settings))
            .as_ref()
            .map_err(Error::clone)?;
        let mut request = Request::new("GET", url.clone());
        request.set_header("accept", "application/json, application/yaml;q=0.9, */*;q=0.8");
        if entry.as_ref().is_some_and(|entry| entry.origin() == url.origin()) {
            headers.iter().for_each(|(name, value)| request.set_header(name, value));
        }
        let check = |next: &Request| {
            let may_go = entry.as_ref().is_none_or(|entry| entry == url)
                || next.url.origin() == url.origin()
                || allowed.contains(&model::origin(&next.url));
            may_go.then_some(()).ok_or_else(|| {
                Error::description(format!(
                    "it redirects to another origin; allow that with spec add --allow-origin {}",
                    model::origin(&next.url)
                ))
            })
        };
        // A description is often published somewhere else than its API, so unless the origin is known to be
        // the API's, the credential is offered only when it is asked for.
        let outcome = match download(auth, &request, *is_known, &check) {
            Err(error) if !is_known && error.kind.exit_code() == 4 => download(auth, &request, true, &check),
            outcome => outcome,
        };
        outcome.map_err(|error| {
            let hint = match error.kind {
                Kind::Unauthenticated | Kind::PermissionDenied => {
                    format!("Set {}, or pass --header 'Name: value'.", auth.variable_name("token"))
                }
                _ => "Check the description's URL.".to_owned(),
            };
            error.within(format!("cannot fetch {}", openapi::display(url))).or_suggest(hint)
        })
    })
}

/// The credentials to fetch with, and whether their origins were set by more than this URL.
fn credentials_for(home: &Home, name: Option<&str>, entry: Option<&Url>, settings: &Settings) -> Result<(Auth, bool)> {
    let registered =
        name.filter(|name| registry::is_registered(home, name)).and_then(|name| Api::open(home, name).ok());
    let is_registered = registered.is_some();
    let mut info = registered
        .map_or_else(|| Info { source_url: entry.map(Url::to_string), ..Info::default() }, |api| (*api.info).clone());
    info.login_required = false;
    let mut auth = settings.auth(home, name, Arc::new(info))?;
    if name.is_some() {
        // Here --base-url is about to become the profile's.
        auth.servers.from_profile = auth.servers.from_flag.clone().or(auth.servers.from_profile.take());
    }
    let is_known = is_registered || name.is_none() || auth.servers.replacement().is_some();
    Ok((auth, is_known))
}

fn download(
    auth: &Auth,
    request: &Request,
    with_credential: bool,
    check: &dyn Fn(&Request) -> Result<()>,
) -> Result<bytes::Bytes> {
    let operation = Operation {
        security: if with_credential { auth.info.security.clone() } else { Some(Vec::new()) },
        ..Operation::default()
    };
    let trip = Trip {
        auth,
        operation: &operation,
        identity: auth.identity(&[]).unwrap_or(Identity::User),
        check,
        uploaded: &|_| {},
    };
    let (mut response, _) = trip.run(request.clone(), &mut Attached::default()).map_err(|fault| fault.error)?;
    let too_large = || Error::description(format!("it is larger than the limit of {} MB", MAX_DESCRIPTION_BYTES >> 20));
    if response.body.length.is_some_and(|length| length > MAX_DESCRIPTION_BYTES) {
        return Err(too_large());
    }
    let (bytes, is_whole) =
        response.body.read_up_to(MAX_DESCRIPTION_BYTES).map_err(|cause| Error::new(Kind::Unavailable, cause))?;
    if !response.is_success() {
        return Err(classify::describe(&auth.info.errors, &response, &bytes));
    }
    if is_whole { Ok(bytes.into()) } else { Err(too_large()) }
}
