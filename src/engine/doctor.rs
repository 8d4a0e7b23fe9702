//! Checks the way from this machine to an API, and says what would mend each fault. It sends only GETs.

use std::sync::Arc;

use url::Url;

use super::Settings;
use crate::catalog::{Api, Source, registry};
use crate::config::Home;
use crate::error::{Error, Kind, Result, Task, phrase};
use crate::model::{self, Call, Risk};
use crate::pipeline::{self, Session, Unwatched};
use crate::request::{self, Input};
use crate::transport::{self, Proxies, Response};
use crate::{files, text, time};

const MOST_PROBES: usize = 4;
/// Signatures and tokens are refused from about five minutes on.
const MOST_SECONDS_OFF: i64 = 120;

pub struct Check {
    pub name: &'static str,
    /// What was seen, or the fault.
    pub outcome: Result<String>,
    /// Whether calls can work all the same.
    pub is_minor: bool,
}

fn check(name: &'static str, outcome: Result<String>) -> Check {
    Check { name, outcome, is_minor: false }
}

pub fn examine(home: &Home, api: Arc<Api>, settings: &Settings) -> Result<Vec<Check>> {
    let session = Session::new(home, api, Settings { retries: Some(0), ..settings.clone() })?;
    let mut checks = vec![check("home", writable(home))];
    checks.extend(home.project.iter().map(|project| {
        let untrusted = Error::new(Kind::ConfirmationRequired, format!("{} is not trusted", project.file().display()));
        let outcome =
            project.is_trusted().then(|| project.file().display().to_string()).ok_or(untrusted.suggest(Task::Trust));
        Check { is_minor: true, ..check("project", outcome) }
    }));
    checks.push(Check { is_minor: true, ..check("description", description(&session)) });
    let base = match session.servers().base(&[]) {
        Ok(base) => base,
        Err(error) => return Ok(checks.into_iter().chain([check("base-url", Err(error))]).collect()),
    };
    let doctor = Doctor { session: &session, base };
    let Some(response) = doctor.reach(&mut checks) else {
        return Ok(checks.into_iter().chain([check("credential", doctor.credential(&[]))]).collect());
    };
    let probes = probes(&session)?;
    checks.push(check("clock", doctor.clock(&response)));
    checks.push(check("base-url", doctor.base_url(&probes)));
    checks.push(check("credential", doctor.credential(&probes)));
    Ok(checks)
}

fn writable(home: &Home) -> Result<String> {
    for folder in [&home.paths.config, &home.paths.state, &home.paths.cache] {
        let probe = folder.join(format!(".probe-{}", std::process::id()));
        files::replace(&probe, &[b""], files::Durability::Cached).and_then(|()| files::remove_if_present(&probe))?;
    }
    Ok(home.paths.config.display().to_string())
}

/// Its age, and whether its source is still the same.
fn description(session: &Session) -> Result<String> {
    let Session { home, api, settings, .. } = session;
    let Some(stored_at) = registry::stored_at(home, &api.name) else { return Ok("it is not a stored copy".to_owned()) };
    let seconds =
        std::time::SystemTime::from(session.clock().now()).duration_since(stored_at).unwrap_or_default().as_secs();
    let age = format!("it was read {} ago", text::counted(seconds / 86_400, "day"));
    let snapshot = registry::snapshot(home, &api.name)?;
    let renew = if home.project_with(&api.name).is_some() {
        Task::Trust
    } else {
        Task::UpdateApi(api.name.clone(), api.source.clone())
    };
    let now = Source::parse(&snapshot.header.source).and_then(|source| match &source {
        Source::Remote(url) => {
            Ok(Some(files::sha256(&pipeline::fetcher(home, Some(&api.name), &source, settings, &[], &[])(url)?.bytes)))
        }
        Source::File(path) => files::digest_file(path).map(Some),
        Source::Directory(_) => Ok(None),
    });
    match now.map_err(|error| error.within(age.as_str()))? {
        Some(now) if Some(&now) != snapshot.digest().as_ref() => {
            Err(Error::new(Kind::Conflict, format!("{age}, and its source has changed since")).suggest(renew))
        }
        _ => Ok(age),
    }
}

/// What a few described reads that take no input are answered. It stops at the first that works.
fn probes(session: &Session) -> Result<Vec<Result<String>>> {
    let mut entries = session.api.entries()?;
    entries.retain(|entry| {
        entry.method == "GET" && entry.risk == Risk::Read && !entry.path.contains('{') && entry.path != "/"
    });
    // These are the likeliest to ask for a credential, and to be cheap.
    let is_about_caller = |path: &str| {
        path.split('/')
            .rfind(|word| !word.is_empty())
            .is_some_and(|last| ["me", "user", "account", "whoami"].contains(&last))
    };
    entries.sort_by_key(|entry| (!is_about_caller(&entry.path), entry.path.len()));
    let call = |name: &str| {
        let call =
            session.binder(&request::no_files).bind(&session.api.operation(name).ok()??, &Input::default()).ok()?;
        session.check(&call).is_ok().then_some(call)
    };
    let mut calls: Vec<Call> = entries.iter().filter_map(|entry| call(&entry.name)).take(10 * MOST_PROBES).collect();
    calls.sort_by_key(|call| {
        call.operation.security.as_ref().is_none_or(|all| all.is_empty() || all.iter().any(|needed| needed.is_empty()))
    });
    let mut outcomes = Vec::new();
    for call in calls.iter().take(MOST_PROBES) {
        outcomes.push(session.send(call, &mut Unwatched).map(|_| call.operation.key()));
        if outcomes
            .last()
            .is_some_and(|last| last.as_ref().map_or_else(|error| error.kind == Kind::Unauthenticated, |_| true))
        {
            break;
        }
    }
    Ok(outcomes)
}

struct Doctor<'a> {
    session: &'a Session,
    base: Url,
}

impl Doctor<'_> {
    fn set(&self, key: &str, value: &str) -> Task {
        Task::Set(format!("{}.{key}", self.session.api.name), value.to_owned())
    }

    /// Checks the proxy, the connection and TLS, as far as each works.
    fn reach(&self, checks: &mut Vec<Check>) -> Option<Response> {
        let (world, origin) = (&self.session.home.world, model::origin(&self.base));
        let proxy = Proxies::of(world, &self.session.connection.profile).for_url(world, &self.base);
        let at_proxy = proxy.as_ref().map_or(Ok("none".to_owned()), |(named_by, url)| {
            let place = format!(
                "{}:{}, from {named_by}",
                url.host_str().unwrap_or_default(),
                url.port_or_known_default().unwrap_or_default()
            );
            let mend = if named_by == "proxy" {
                self.set("proxy", "URL").into()
            } else {
                phrase!("Correct {named_by}, or unset it.")
            };
            let dead =
                |cause| Error::new(Kind::Unavailable, format!("the proxy at {place}, cannot be reached: {cause}"));
            transport::is_listening(url).map(|()| place.clone()).map_err(|cause| dead(cause).suggest(mend))
        });
        let is_dead = at_proxy.is_err();
        checks.push(check("proxy", at_proxy));
        let outcome = (!is_dead).then(|| self.session.knock(self.base.clone()))?;
        let is_secure = self.base.scheme() == "https";
        match &outcome {
            Err(error) if is_secure && error.kind == Kind::Failed => {
                let mend = phrase!(
                    "For a private CA: ",
                    self.set("ca-file", "CA.pem"),
                    ". Otherwise check the URL's scheme and host, and client-cert."
                );
                checks.extend([check("connection", Ok(origin)), check("tls", Err(error.clone().suggest(mend)))]);
            }
            Err(error) => {
                let mend = phrase!("Start the server, or correct its address: ", self.set("base-url", "URL"));
                checks.push(check("connection", Err(error.clone().suggest(mend))));
            }
            Ok(_) => checks.extend([
                check("connection", Ok(origin)),
                check("tls", Ok(if is_secure { "trusted" } else { "not used" }.to_owned())),
            ]),
        }
        outcome.ok()
    }

    fn clock(&self, response: &Response) -> Result<String> {
        let theirs = response
            .header("date")
            .and_then(|date| jiff::Timestamp::try_from(httpdate::parse_http_date(date).ok()?).ok());
        let Some(off) = theirs.map(|theirs| (theirs.as_second() - self.session.clock().unix_now()).abs()) else {
            return Ok("the server tells no time".to_owned());
        };
        let said = format!("it is {off} s from the server's");
        if off <= MOST_SECONDS_OFF {
            Ok(said)
        } else {
            Err(Error::failed(said).suggest("Set this machine's clock, or turn on its time service."))
        }
    }

    fn base_url(&self, probes: &[Result<String>]) -> Result<String> {
        // A web page in place of data is a failure under a good status.
        let is_astray = |probe: &Result<String>| {
            probe.as_ref().is_err_and(|error| {
                error.kind == Kind::NotFound || error.kind == Kind::Failed && matches!(error.status, Some(200 | 405))
            })
        };
        if probes.is_empty() || !probes.iter().all(is_astray) {
            return Ok(format!(
                "{}{}",
                self.base,
                if probes.is_empty() { ", which no read without input can test" } else { "" }
            ));
        }
        let origin = model::origin(&self.base);
        let works = |base: &String| {
            let Session { home, api, settings, .. } = self.session;
            let session =
                Session::new(home, Arc::clone(api), Settings { base_url: Some(base.clone()), ..settings.clone() });
            session.and_then(|session| self::probes(&session)).is_ok_and(|probes| !probes.iter().all(is_astray))
        };
        let better = ["", "/api", "/api/v1", "/v1"].iter().map(|path| format!("{origin}{path}")).find(works);
        let message = format!("the base URL {} seems wrong: no read of {} was found under it", self.base, probes.len());
        Err(Error::new(Kind::NotFound, message).suggest(self.set("base-url", better.as_deref().unwrap_or("URL"))))
    }

    fn credential(&self, probes: &[Result<String>]) -> Result<String> {
        let auth = &self.session.auth;
        let identity = auth.identity(&[])?;
        let held = auth.source(identity).map(|source| auth.credentials(identity, &source, None)).transpose()?;
        if let Some(at) =
            held.as_ref().filter(|held| held.has_expired(auth.unix_now())).and_then(|held| held.expires_at)
        {
            let message = format!("the login expired at {}, and cannot be renewed", time::utc(at));
            return Err(Error::new(Kind::Unauthenticated, message).suggest(auth.how_to_log_in(identity, &[])));
        }
        let is_refusal = |error: &&Error| {
            // Where other reads work, a web page in place of data is a sign-in.
            let is_page = error.kind == Kind::Failed && error.status == Some(200);
            let none_works = probes.iter().all(Result::is_err);
            error.kind == Kind::Unauthenticated || if none_works { error.kind.is_about_access() } else { is_page }
        };
        match (
            probes.iter().filter_map(|probe| probe.as_ref().err()).find(is_refusal),
            held,
            probes.iter().flatten().next(),
        ) {
            (Some(refusal), ..) => match refusal.clone().within("the server refused a read") {
                page if page.kind == Kind::Failed => {
                    Err(page.into_kind(Kind::Unauthenticated).suggest(auth.how_to_log_in(identity, &[])))
                }
                refusal => Err(refusal),
            },
            (_, None, _) => Ok("there is none".to_owned()),
            (.., Some(read)) => Ok(format!("{read} works with it")),
            _ => Ok("there is one, which no read has tested".to_owned()),
        }
    }
}
