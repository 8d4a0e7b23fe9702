//! Downloads descriptions, under the same rules for credentials and redirects as any call.

use std::sync::{Arc, OnceLock};

use url::Url;

use super::policy::Policies;
use super::redirect::Redirects;
use super::{Settings, classify};
use crate::auth::Auth;
use crate::catalog::{Api, Download, Fetch, Source, registry};
use crate::config::Home;
use crate::error::{Control, Effect, Error, Kind, Result, Task, phrase};
use crate::model::{self, Info, Operation, Request};
use crate::openapi::{self, MAX_DESCRIPTION_BYTES};
use crate::transport::{Connection, Purpose};

struct Fetcher {
    home: Home,
    info: Arc<Info>,
    connection: Arc<Connection>,
    auth: Auth,
    policies: Policies,
    entry: Option<Url>,
    /// Whether the credential's origins were set by more than the description's own URL.
    are_origins_known: bool,
}

/// `name` is the API that is being added or updated. `headers` go only to the source's own origin.
pub fn fetcher(
    home: &Home,
    name: Option<&str>,
    source: &Source,
    settings: &Settings,
    headers: &[(String, String)],
    allowed_origins: &[String],
) -> Fetch {
    let (home, name, settings) = (home.clone(), name.map(str::to_owned), settings.clone());
    let (source, headers, allowed_origins) = (source.clone(), headers.to_vec(), allowed_origins.to_vec());
    // A local description with no remote part never needs one.
    let fetcher = OnceLock::new();
    Arc::new(move |url: &Url| {
        let fetcher = fetcher
            .get_or_init(|| Fetcher::new(&home, name.as_deref(), &source, &settings))
            .as_ref()
            .map_err(Error::clone)?;
        fetcher.fetch(url, &headers, &allowed_origins).map_err(|error| {
            let hint = match error.kind.is_about_access() {
                true => phrase!(
                    "Set ",
                    fetcher.auth.variable_name("token"),
                    ", or pass ",
                    Control::Header.set_to("Name: value"),
                    "."
                ),
                false => phrase!("Check the description's URL."),
            };
            let error = error.within(format!("cannot fetch {}", openapi::display(url))).or_suggest(hint);
            error.with_effect(Effect::NotSent).masked(&fetcher.connection.redactor)
        })
    })
}

impl Fetcher {
    fn new(home: &Home, name: Option<&str>, source: &Source, settings: &Settings) -> Result<Self> {
        let entry = if let Source::Remote(url) = source { Some(url.clone()) } else { None };
        let registered =
            name.filter(|name| registry::is_registered(home, name)).and_then(|name| Api::open(home, name).ok());
        let unknown = || Info { source_url: entry.as_ref().map(Url::to_string), ..Info::default() };
        let info =
            Info { login_required: false, ..registered.as_ref().map_or_else(unknown, |api| (*api.info).clone()) };
        let mut connection = settings.connect(home, name, &info)?;
        let servers = &mut connection.servers;
        // Here the caller's base URL is about to become the API's, which moves a token from the environment but no stored one.
        servers.from_environment = servers.from_flag.clone().or(servers.from_environment.take());
        let are_origins_known = registered.is_some() || name.is_none() || servers.replacement().is_some();
        let (info, connection) = (Arc::new(info), Arc::new(connection));
        let auth = Auth::new(home, name, Arc::clone(&info), Arc::clone(&connection), settings.identity);
        Ok(Self {
            home: home.clone(),
            info,
            connection,
            auth,
            policies: Policies::load(home, None)?,
            entry,
            are_origins_known,
        })
    }

    fn fetch(&self, url: &Url, headers: &[(String, String)], allowed_origins: &[String]) -> Result<Download> {
        let mut request = Request::new("GET", url.clone());
        request.set_header("accept", "application/json, application/yaml;q=0.9, */*;q=0.8");
        if self.entry.as_ref().is_some_and(|entry| entry.origin() == url.origin()) {
            headers.iter().for_each(|(name, value)| request.set_header(name, value));
        }
        let check = |next: &Request| {
            let origin = model::origin(&next.url);
            let is_part = self.entry.as_ref().is_some_and(|entry| entry != url);
            if is_part && next.url.origin() != url.origin() && !allowed_origins.contains(&origin) {
                return Err(Error::description(phrase!(
                    "it redirects to another origin; to allow that: ",
                    Task::AllowOrigin(origin)
                )));
            }
            self.policies.judge_download(next)
        };
        check(&request)?;
        // A description is often published somewhere else than its API, so unless the origin is known to be
        // the API's, the credential is offered only when it is asked for.
        match self.download(&request, self.are_origins_known, &check) {
            Err(error) if !self.are_origins_known && error.kind.is_about_access() => {
                self.download(&request, true, &check)
            }
            outcome => outcome,
        }
    }

    fn download(
        &self,
        request: &Request,
        with_credential: bool,
        check: &dyn Fn(&Request) -> Result<()>,
    ) -> Result<Download> {
        let (auth, Connection { transport, redactor, .. }) = (&self.auth, &*self.connection);
        redactor.remember_headers(&request.headers);
        let operation = Operation {
            security: if with_credential { self.info.security.clone() } else { Some(Vec::new()) },
            ..Operation::default()
        };
        let redirects = Redirects { check, trusts: &|url| auth.trusts(url, true), redactor };
        let (mut response, _) = redirects.follow(request.clone(), |mut request, may_sign| {
            if may_sign {
                auth.attach(&mut request, &operation, auth.identity(&[])?, false)?;
            }
            Ok(transport.send(&request, Purpose::Call(&operation, None), &mut |_| {})?)
        })?;
        let too_large =
            || Error::description(format!("it is larger than the limit of {} MB", MAX_DESCRIPTION_BYTES >> 20));
        if response.body.length.is_some_and(|length| length > MAX_DESCRIPTION_BYTES) {
            return Err(too_large());
        }
        let (bytes, is_whole) =
            response.body.read_up_to(MAX_DESCRIPTION_BYTES).map_err(|cause| Error::new(Kind::Unavailable, cause))?;
        if !response.is_success() {
            return Err(classify::describe(
                &self.info.errors,
                &response,
                &bytes,
                redactor,
                self.home.world.clock.now(),
            ));
        }
        let link_header = response.headers.get_all("link").iter().filter_map(|link| link.to_str().ok()).collect();
        if is_whole { Ok(Download { bytes: bytes.into(), link_header, url: response.url }) } else { Err(too_large()) }
    }
}
