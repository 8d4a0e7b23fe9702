//! Logging in and out. A user's login has two halves, so that an agent can pass the URL on between them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Auth, Credentials, Slot, Source, Vault, listener, oauth};
use crate::error::{Again, Control, Error, Kind, LoginWay, Result, Task, phrase};
use crate::model::{self, Identity, Place};
use crate::secret::Secret;
use crate::{files, json, text, time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Code,
    Device,
    Client,
    Password,
    Jwt,
}

#[derive(Serialize, Deserialize)]
struct Pending {
    /// The client and the scopes, with no token yet.
    wanted: Credentials,
    expires_at: i64,
    step: Step,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Device(Value),
    Code {
        redirect: String,
        state: String,
        verifier: Secret,
        issuer: Option<String>,
        #[serde(default)]
        needs_issuer: bool,
    },
}

pub enum Started {
    /// What a person must do, and how to go on after that.
    Pending(Value, Task),
    Done(Value),
}

fn slot_of(identity: Identity) -> Slot {
    if identity == Identity::Bot { Slot::Bot } else { Slot::User }
}

impl Auth {
    pub(super) fn own_vault(&self) -> Result<Vault> {
        self.vault().ok_or_else(|| {
            Error::usage(phrase!("a login is stored under an API's name, and ", Control::Spec, " gives none"))
                .suggest(phrase!("Set OCLI_TOKEN, or register it: ", Task::AddApi("NAME".to_owned())))
        })
    }

    pub(super) fn store(
        &self,
        identity: Identity,
        change: impl FnOnce(&Vault) -> Result<Credentials>,
    ) -> Result<Value> {
        let vault = self.own_vault()?;
        let _lock = vault.lock()?;
        let credentials = change(&vault)?;
        vault.save(slot_of(identity), &credentials.masked(), &credentials, self.trusted_origins(false))?;
        Ok(self.report_login(identity))
    }

    pub(super) fn report_login(&self, identity: Identity) -> Value {
        let mut report = json!({"status": "logged_in"});
        json::extend(&mut report, self.describe(identity, Some(&Source::Stored(slot_of(identity)))));
        let first = self.source(identity).filter(|source| !matches!(source, Source::Stored(_)));
        json::extend(
            &mut report,
            json::without_nulls(
                json!({"overridden_by": first.map(|source| self.describe(identity, Some(&source))["source"].take())}),
            ),
        );
        report
    }

    /// Stores a token. One for a named scheme joins those of the other schemes.
    pub fn login_with_token(&self, token: Secret, scheme: Option<&str>) -> Result<Value> {
        self.redactor().remember(token.expose());
        let identity = self.asked.unwrap_or(Identity::User);
        if let Some(name) = scheme.filter(|name| !self.info.schemes.contains_key(*name)) {
            let known: Vec<_> = self.info.schemes.keys().collect();
            return Err(Error::usage(format!("the description has no scheme {name:?}"))
                .suggest(format!("Its schemes are: {}.", text::listing(&known, 10))));
        }
        self.store(identity, |vault| {
            let Some(name) = scheme else {
                // The old token is replaced whether or not it can be read.
                let has_keys = vault
                    .outline(slot_of(identity))
                    .is_ok_and(|held| held.is_some_and(|(_, outline)| !outline.keys.is_empty()));
                let kept = if has_keys && self.left_behind().is_empty() {
                    vault.load::<Credentials>(slot_of(identity))?
                } else {
                    None
                };
                let (token, basic) =
                    if self.is_user_and_password(&token) { (None, Some(token)) } else { (Some(token), None) };
                return Ok(Credentials { token, basic, keys: kept.unwrap_or_default().keys, ..Credentials::default() });
            };
            // What was stored for another server must not come along.
            let kept = if self.left_behind().is_empty() { vault.load(slot_of(identity))? } else { None };
            let mut credentials: Credentials = kept.unwrap_or_default();
            credentials.keys.insert(name.to_owned(), token);
            Ok(credentials)
        })
    }

    /// Whether what was given is for Basic, which the description offers and the profile does not rule out.
    fn is_user_and_password(&self, given: &Secret) -> bool {
        let is_settled = ["auth.type", "auth.scheme", "auth.name"].iter().any(|key| self.profile().text(key).is_some());
        let has_user = given.expose().split_once(':').is_some_and(|(user, _)| !user.contains(' '));
        has_user && !is_settled && self.info.schemes.values().any(|scheme| scheme.place == Place::Basic)
    }

    pub fn start_login(&self, flow: Option<Flow>, scopes: &[String]) -> Result<Started> {
        let vault = self.own_vault()?;
        let as_app = || {
            self.store(Identity::Bot, |_| oauth::renew(&self.line(), &self.app_credentials(scopes)?)).map(Started::Done)
        };
        if flow == Some(Flow::Jwt) || flow.is_none() && self.profile().text("auth.key-file").is_some() {
            return self
                .store(Identity::Bot, |_| oauth::renew(&self.line(), &self.account_credentials(scopes)?))
                .map(Started::Done);
        }
        if flow == Some(Flow::Client)
            || (flow.is_none()
                && (self.asked == Some(Identity::Bot) || !self.offers_oauth() && self.offers_app_tokens()))
        {
            return as_app();
        }
        let provider = self.provider(flow)?;
        // A login for more scopes must not cost those that were granted before.
        let before = vault.outline(Slot::User).ok().flatten().map(|(_, outline)| outline.scopes).unwrap_or_default();
        let all: indexmap::IndexSet<_> =
            [scopes, &provider.scopes, &before, &provider.user_scopes].into_iter().flatten().cloned().collect();
        let login = uuid::Uuid::new_v4().simple().to_string();
        let wanted = Credentials {
            client: Some(provider.client),
            scopes: all.into_iter().collect(),
            login,
            ..Credentials::default()
        };
        let lock = vault.lock()?;
        let (step, lifetime, mut report) = match (flow, &provider.device, &provider.authorization) {
            (None | Some(Flow::Device), Some(endpoint), _) => {
                let code = oauth::start_device(&self.line(), &wanted, endpoint, provider.device_auth)?;
                let url = code.verification_uri_complete().map_or(code.verification_uri().as_str(), |url| url.secret());
                let report =
                    json!({"status": "pending", "flow": "device", "url": url, "user_code": code.user_code().secret()});
                (Step::Device(json!(code)), code.expires_in(), report)
            }
            (None | Some(Flow::Code), _, Some(endpoint)) => {
                let written = self.profile().text("auth.redirect-uri").unwrap_or("http://127.0.0.1/callback");
                let mut redirect = model::http_url(written).map_err(Error::usage)?;
                let state = uuid::Uuid::new_v4().simple().to_string();
                if model::is_loopback(&redirect) {
                    let other_way =
                        || phrase!("Set another auth.redirect-uri, or: ", self.login(Identity::User, LoginWay::Device));
                    listener::start(&mut redirect, &vault.callback_file(), &state)
                        .map_err(|error| error.or_suggest(other_way()))?;
                }
                let redirect =
                    if written.ends_with('/') { redirect.as_str() } else { redirect.as_str().trim_end_matches('/') };
                let asks_for = |name: &str| wanted.scopes.iter().any(|scope| scope == name);
                // OpenID Connect gives a refresh token only to a login that asks for consent.
                let asks_consent = (provider.issuer.is_some() || asks_for("openid")) && asks_for("offline_access");
                let (url, verifier) = oauth::authorization_url(&wanted, endpoint, redirect, &state, asks_consent)?;
                let step = Step::Code {
                    redirect: redirect.into(),
                    state,
                    verifier,
                    issuer: provider.issuer,
                    needs_issuer: provider.names_itself,
                };
                (step, listener::LIFETIME, json!({"status": "pending", "flow": "code", "url": url.as_str()}))
            }
            (None, ..) if self.offers_app_tokens() => {
                drop(lock);
                return as_app();
            }
            _ => {
                return Err(Error::usage("this API has no endpoint for that flow")
                    .suggest(phrase!("Name no flow, or set the endpoint: ", Task::ExplainSettings)));
            }
        };
        vault.save(
            Slot::Pending,
            &Credentials::default(),
            &Pending {
                wanted,
                expires_at: self.unix_now().saturating_add(lifetime.as_secs().min(1 << 20) as i64),
                step,
            },
            Vec::new(),
        )?;
        report["expires_in"] = lifetime.as_secs().into();
        Ok(Started::Pending(report, self.login(Identity::User, LoginWay::Resume)))
    }

    /// Waits for the person's answer and stores the login. `callback` is the redirect's URL, where it was pasted.
    pub fn resume_login(&self, callback: Option<&str>) -> Result<Value> {
        let vault = self.own_vault()?;
        let start_again =
            |kind, message: &str| Error::new(kind, message).suggest(self.how_to_log_in(Identity::User, &[]));
        let Pending { wanted, expires_at, step } =
            vault.load(Slot::Pending)?.ok_or_else(|| start_again(Kind::Usage, "no login is waiting to be resumed"))?;
        let remaining = || Duration::from_secs((expires_at - self.unix_now()).max(0).unsigned_abs());
        let line = self.line();
        let outcome = match step {
            Step::Device(code) => serde_json::from_value(code)
                .map_err(|_| start_again(Kind::CredentialStore, "the waiting login is damaged"))
                .and_then(|code| oauth::await_device(&line, &wanted, &code, remaining())),
            Step::Code { redirect, state, verifier, issuer, needs_issuer } => {
                let answer = || {
                    callback
                        .map(str::to_owned)
                        .or_else(|| std::fs::read_to_string(vault.callback_file()).ok().filter(|held| *held != state))
                };
                while answer().is_none() && !remaining().is_zero() {
                    self.home.world.clock.sleep(listener::POLL);
                }
                let answer =
                    answer().ok_or_else(|| start_again(Kind::Unauthenticated, "the login was not approved in time"))?;
                code_in(&answer, &state, issuer.as_deref(), needs_issuer)
                    .and_then(|code| oauth::redeem_code(&line, &wanted, code.expose(), &redirect, &verifier))
            }
        };
        let report = outcome.and_then(|credentials| self.store(Identity::User, |_| Ok(credentials)));
        if !report.as_ref().is_err_and(|error| error.kind.is_temporary() || error.kind == Kind::InvalidInput) {
            vault.remove(Slot::Pending)?;
            files::remove_if_present(&vault.callback_file())?;
        }
        report.map_err(|error| {
            if error.kind == Kind::Unauthenticated {
                error.suggest(self.how_to_log_in(Identity::User, &[]))
            } else {
                error
            }
        })
    }

    /// Revokes and forgets. Unless `force`d, a login that cannot be read or revoked now is kept.
    pub fn logout(&self, force: bool) -> Result<Value> {
        let vault = self.own_vault()?;
        let belongs = |slot: &Slot| {
            self.asked.is_none_or(|asked| {
                (asked == Identity::User) == matches!(slot, Slot::User | Slot::Pending | Slot::CommandToken)
            })
        };
        let slots: Vec<Slot> = Slot::ALL.into_iter().filter(|slot| belongs(slot) && vault.holds(*slot)).collect();
        let _lock = (!slots.is_empty()).then(|| vault.lock()).transpose()?;
        let mut revoked = false;
        for slot in &slots {
            let credentials =
                if matches!(slot, Slot::User | Slot::Bot) { vault.load::<Credentials>(*slot) } else { Ok(None) };
            match credentials.and_then(|held| held.map_or(Ok(false), |held| oauth::revoke(&self.line(), &held))) {
                Ok(done) => revoked |= done,
                Err(error) if force || error.kind == Kind::Unauthenticated => {}
                Err(error) => {
                    return Err(error
                        .within("the login is kept, since it could not be revoked")
                        .suggest(Again::with(Control::Yes)));
                }
            }
            vault.remove(*slot)?;
        }
        files::remove_if_present(&vault.callback_file())?;
        vault.remove_leftovers()?;
        Ok(json!({
            "status": "logged_out",
            "api": self.api,
            "profile": self.profile().name,
            "removed": !slots.is_empty(),
            "revoked": revoked,
        }))
    }

    /// What `auth status` says about one identity. It reads no secret.
    pub fn describe(&self, identity: Identity, source: Option<&Source>) -> Value {
        let (from, store) = match source {
            None => (None, None),
            Some(Source::Environment(_) | Source::Client) => (Some("environment"), None),
            Some(Source::Command(_)) => (Some("token-command"), None),
            Some(Source::Stored(slot)) => {
                (Some("store"), self.vault().and_then(|vault| vault.outline(*slot).ok()?).map(|(store, _)| store))
            }
        };
        let outline = source.map(|source| self.outline(source)).unwrap_or_default();
        json::without_nulls(json!({
            "api": self.api,
            "profile": self.profile().name,
            "logged_in": source.is_some(),
            "identity": source.map(|_| identity),
            "source": from,
            "store": store,
            "scopes": Some(&outline.scopes).filter(|scopes| !scopes.is_empty()),
            "expires_at": outline.expires_at.map(time::utc),
            "renewable": outline.expires_at.map(|_| self.can_renew(&outline)),
        }))
    }
}

/// The authorization code in a redirect, once its state and issuer are seen to be this login's.
fn code_in(answer: &str, state: &str, issuer: Option<&str>, needs_issuer: bool) -> Result<Secret> {
    let query = answer.trim().split_once('?').map_or("", |(_, query)| query);
    let field = |name: &str| {
        url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    };
    let is_anothers = issuer.is_some_and(|known| field("iss").map_or(needs_issuer, |said| said != known));
    if field("state").as_deref() != Some(state) || is_anothers {
        return Err(Error::input("the redirect belongs to another login").suggest("Use the URL of the latest login."));
    }
    field("code").map(Secret::from).ok_or_else(|| {
        let said: Vec<_> = [field("error"), field("error_description")].into_iter().flatten().collect();
        Error::new(Kind::Unauthenticated, format!("the login was refused: {}", said.join(": ")))
    })
}
