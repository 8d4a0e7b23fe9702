//! An API's OAuth provider: its endpoints from the profile, the description and discovery, in that order.

use serde_json::Value;
use url::Url;

use super::credentials::{Assertion, Client};
use super::jwt::KeyFile;
use super::login::Flow;
use super::{Auth, Credentials};
use crate::error::{Error, Kind, LoginWay, Result, Task, phrase};
use crate::json;
use crate::model::{self, ClientAuth, Endpoints, Exchange, Operation, Request, Scheme};
use crate::secret::Secret;

pub struct Provider {
    pub client: Client,
    pub authorization: Option<Url>,
    pub device: Option<Url>,
    pub device_auth: ClientAuth,
    /// The scopes that every login asks for.
    pub scopes: Vec<String>,
    /// Set where the endpoints were discovered.
    pub issuer: Option<String>,
    /// Whether it says that its redirects name it.
    pub names_itself: bool,
    /// Further scopes for a user's login that discovery shows to be wanted.
    pub user_scopes: Vec<String>,
}

impl Auth {
    /// The schemes that have OAuth endpoints: the profile's choice, or else all of them.
    fn oauth_schemes(&self) -> impl Iterator<Item = &Scheme> {
        let chosen = self.profile().text("auth.scheme");
        self.info
            .schemes
            .iter()
            .filter(move |(name, _)| chosen.is_none_or(|chosen| chosen == *name))
            .map(|(_, scheme)| scheme)
    }

    fn declared(&self, field: impl Fn(&Endpoints) -> &Option<String>) -> Option<&str> {
        self.oauth_schemes().find_map(|scheme| field(&scheme.oauth).as_deref())
    }

    fn exchange(&self) -> Option<&Exchange> {
        self.info
            .schemes
            .values()
            .find_map(|scheme| scheme.exchange.as_ref())
            .filter(|_| self.profile().text("auth.token-url").is_none())
    }

    fn is_configured(&self) -> bool {
        self.profile()
            .text("auth.issuer")
            .or(self.profile().text("auth.token-url"))
            .or(self.declared(|oauth| &oauth.discovery))
            .is_some()
    }

    pub fn offers_oauth(&self) -> bool {
        self.is_configured() || self.declared(|oauth| &oauth.token).is_some()
    }

    pub fn offers_app_tokens(&self) -> bool {
        self.exchange().is_some()
            || self.is_configured()
            || self.oauth_schemes().any(|scheme| scheme.oauth.client_credentials)
    }

    /// Whether the password grant is the only way for a user to log in.
    pub fn takes_only_passwords(&self) -> bool {
        let has_browser_flow = self.declared(|oauth| &oauth.authorization).or(self.declared(|oauth| &oauth.device));
        self.declared(|oauth| &oauth.password_token).is_some() && has_browser_flow.is_none() && !self.is_configured()
    }

    /// The scopes that an app's token needs for an operation, unless the profile names its own.
    pub(super) fn scopes_for_app(&self, operation: &Operation) -> Vec<String> {
        let is_apps = |name: &String| self.info.schemes.get(name).is_some_and(|scheme| scheme.oauth.client_credentials);
        let needed = operation.security.iter().flatten().flatten().find(|(name, _)| is_apps(name));
        let is_open = self.profile().text("auth.scopes").is_none() && self.exchange().is_none();
        needed.filter(|_| is_open).map(|(_, scopes)| scopes.clone()).unwrap_or_default()
    }

    fn extra_fields(&self) -> std::collections::BTreeMap<String, String> {
        self.profile().family("auth.param.").map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    /// An endpoint that the description names, if a client's secret from the environment may be sent there.
    fn endpoint(&self, written: &str) -> Result<Url> {
        let base = self.servers().base_with(self.own_base(true), &[]).ok();
        let url = self.servers().endpoint(written, base.as_ref());
        let url = url.ok_or_else(|| {
            Error::usage(format!("the login endpoint {written:?} is not a whole URL"))
                .suggest(phrase!("Set the API's base-url: ", Task::ExplainSettings))
        })?;
        let is_safe = self.api.is_some() && (url.scheme() == "https" || model::is_loopback(&url));
        if is_safe || self.trusts(&url, true) {
            return Ok(url);
        }
        let (cause, _) = self.withheld_because(model::Identity::User, &url);
        Err(Error::new(Kind::Unauthenticated, cause)
            .suggest("Register the API, and name the endpoint yourself with its auth.token-url setting."))
    }

    fn client(&self, token_url: &Url, flow: Option<Flow>) -> Result<Client> {
        let id = self.client_id().map(str::to_owned).or_else(|| self.earlier_client().map(|client| client.id));
        // A server that is its own provider often knows no clients.
        let id = id.or_else(|| (flow == Some(Flow::Password)).then(String::new));
        let id = id.ok_or_else(|| {
            let (id, secret) = (self.variable_name("client-id"), self.variable_name("client-secret"));
            let token = self.login(model::Identity::User, LoginWay::Token);
            Error::usage("a login needs the id of an OAuth client that you have registered with the vendor")
                .suggest(phrase!("Set {id}, and {secret} if it has one. To store a token that you have: ", token))
        })?;
        let earlier = || {
            self.earlier_client()
                .filter(|client| {
                    client.id == id
                        && model::absolute(&client.token_url, None)
                            .is_some_and(|url| url.origin() == token_url.origin())
                })?
                .secret
        };
        let secret = self.variable("client-secret").map(|secret| Secret::from(secret.to_owned())).or_else(earlier);
        Ok(Client { id, secret, token_url: token_url.to_string(), extra: self.extra_fields(), ..Client::default() })
    }

    /// The client of a stored login, so that a second login needs no variables.
    fn earlier_client(&self) -> Option<Client> {
        let vault = self.vault()?;
        [super::Slot::User, super::Slot::Bot].into_iter().find_map(|slot| vault.load::<Credentials>(slot).ok()??.client)
    }

    fn discover(&self) -> Result<Value> {
        const NAMES: [&str; 2] = ["openid-configuration", "oauth-authorization-server"];
        let urls = match (self.profile().text("auth.issuer"), self.declared(|oauth| &oauth.discovery)) {
            (Some(issuer), _) if issuer.contains("/.well-known/") => model::http_url(issuer).into_iter().collect(),
            (Some(issuer), _) => NAMES
                .iter()
                .flat_map(|name| well_known(issuer, name))
                .collect::<indexmap::IndexSet<_>>()
                .into_iter()
                .collect(),
            (None, Some(declared)) if self.profile().text("auth.token-url").is_none() => {
                vec![self.endpoint(declared)?]
            }
            _ => Vec::new(),
        };
        let mut outcome = Ok(Value::Null);
        for url in urls {
            outcome = self
                .line()
                .ask(&Request::new("GET", url.clone()))
                .map_err(|error| error.within(format!("discovery at {url}")));
            if outcome.is_ok() {
                break;
            }
        }
        let found = outcome?;
        let asked = self.profile().text("auth.issuer").filter(|issuer| !issuer.contains("/.well-known/"));
        match asked.zip(found["issuer"].as_str()).filter(|(asked, said)| !is_same_issuer(asked, said)) {
            Some((asked, said)) => {
                Err(Error::new(Kind::Unauthenticated, format!("the metadata of {asked} is another issuer's, {said}"))
                    .suggest(phrase!("If that one is meant, make it the auth.issuer: ", Task::ExplainSettings)))
            }
            None => Ok(found),
        }
    }

    pub fn provider(&self, flow: Option<Flow>) -> Result<Provider> {
        let discovered = self.discover()?;
        // Endpoints that the profile names are another provider's, and are not mixed with the description's.
        let has_own = self.profile().text("auth.issuer").or(self.profile().text("auth.token-url")).is_some();
        let declared = |field: fn(&Endpoints) -> &Option<String>| {
            self.declared(field).filter(|_| !has_own).map(|url| self.endpoint(url)).transpose()
        };
        let find = |setting: &str, key: &str, field| match self.profile().text(setting).or(discovered[key].as_str()) {
            Some(url) => model::http_url(url).map(Some).map_err(|cause| Error::usage(cause).within(setting)),
            None => declared(field),
        };
        let of_flow: fn(&Endpoints) -> &Option<String> = match flow {
            Some(Flow::Client) if self.declared(|oauth| &oauth.client_token).is_some() => |oauth| &oauth.client_token,
            Some(Flow::Password) if self.declared(|oauth| &oauth.password_token).is_some() => {
                |oauth| &oauth.password_token
            }
            _ => |oauth| &oauth.token,
        };
        let token_url = find("auth.token-url", "token_endpoint", of_flow)?.ok_or_else(|| {
            Error::usage("the description names no OAuth endpoints").suggest(phrase!(
                self.how_to_log_in(model::Identity::User, &[]),
                ". For OAuth, set auth.issuer: ",
                Task::ExplainSettings
            ))
        })?;
        let methods = json::strings(&discovered["token_endpoint_auth_methods_supported"]);
        let supports = |method: &str| methods.iter().any(|supported| supported == method);
        let configured_auth =
            self.profile().text("auth.client-auth").and_then(|name| serde_json::from_value(name.into()).ok());
        let auth = configured_auth
            .or_else(|| self.oauth_schemes().find_map(|scheme| scheme.oauth.client_auth))
            .unwrap_or(if supports("client_secret_post") && !supports("client_secret_basic") {
                ClientAuth::Body
            } else {
                ClientAuth::Basic
            });
        let client = Client {
            auth,
            refresh_url: declared(|oauth| &oauth.refresh)?.map(String::from),
            revocation_url: find("auth.revocation-url", "revocation_endpoint", |oauth| &oauth.revocation)?
                .map(String::from),
            ..self.client(&token_url, flow)?
        };
        let supported = json::strings(&discovered["scopes_supported"]);
        let standard =
            ["openid", "offline_access"].into_iter().map(str::to_owned).filter(|scope| supported.contains(scope));
        Ok(Provider {
            client,
            authorization: find("auth.authorization-url", "authorization_endpoint", |oauth| &oauth.authorization)?,
            device: find("auth.device-url", "device_authorization_endpoint", |oauth| &oauth.device)?,
            device_auth: self.oauth_schemes().find_map(|scheme| scheme.oauth.device_client_auth).unwrap_or(auth),
            scopes: self.configured_scopes(),
            issuer: discovered["issuer"].as_str().map(str::to_owned),
            names_itself: discovered["authorization_response_iss_parameter_supported"] == true,
            user_scopes: standard
                .chain(self.oauth_schemes().flat_map(|scheme| scheme.oauth.login_scopes.clone()))
                .collect(),
        })
    }

    fn configured_scopes(&self) -> Vec<String> {
        let all = self.profile().text("auth.scopes").unwrap_or_default().split([' ', ',']);
        all.filter(|scope| !scope.is_empty()).map(str::to_owned).collect()
    }

    /// The same as `app_credentials`, for a service account that signs its own assertion.
    pub fn account_credentials(&self, scopes: &[String]) -> Result<Credentials> {
        let key_file = self.profile().text("auth.key-file").ok_or_else(|| {
            let key = format!("{}.auth.key-file", self.api.as_deref().unwrap_or("API"));
            Error::usage("this login needs a private key").suggest(Task::Set(key, "FILE".to_owned()))
        })?;
        let account = KeyFile::read(key_file)?.account;
        let client = match (
            account["client_email"].as_str(),
            self.profile().text("auth.token-url").or(account["token_uri"].as_str()),
        ) {
            (Some(id), Some(url)) => {
                Client { id: id.to_owned(), token_url: url.to_owned(), extra: self.extra_fields(), ..Client::default() }
            }
            _ => self.provider(Some(Flow::Client))?.client,
        };
        let subject = self.profile().text("auth.subject").map(str::to_owned);
        let assertion = Some(Assertion { key_file: key_file.to_owned(), subject });
        let scopes = [scopes, &self.configured_scopes()].concat();
        Ok(Credentials { client: Some(Client { is_app: true, assertion, ..client }), scopes, ..Credentials::default() })
    }

    /// Credentials that hold only the app's client, ready to be renewed into a token.
    pub fn app_credentials(&self, scopes: &[String]) -> Result<Credentials> {
        let (client, configured) = match self.exchange() {
            Some(exchange) => (
                Client { exchange: Some(exchange.clone()), ..self.client(&self.endpoint(&exchange.url)?, None)? },
                Vec::new(),
            ),
            None => self.provider(Some(Flow::Client)).map(|provider| (provider.client, provider.scopes))?,
        };
        if client.secret.is_none() {
            return Err(Error::usage("an app's login needs its secret")
                .suggest(format!("Set {}.", self.variable_name("client-secret"))));
        }
        let scopes = configured
            .into_iter()
            .chain(scopes.iter().cloned())
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect();
        Ok(Credentials { client: Some(Client { is_app: true, ..client }), scopes, ..Credentials::default() })
    }
}

/// OpenID Connect puts its name after an issuer's path, and RFC 8414 before it.
fn well_known(issuer: &str, name: &str) -> Vec<Url> {
    let Ok(issuer) = model::http_url(issuer) else { return Vec::new() };
    let (origin, path) = (model::origin(&issuer), issuer.path().trim_end_matches('/'));
    let both = [format!("{origin}{path}/.well-known/{name}"), format!("{origin}/.well-known/{name}{path}")];
    both.iter().flat_map(|url| model::http_url(url)).collect()
}

/// Entra's shared endpoints give an issuer with a `{tenantid}` in it.
fn is_same_issuer(asked: &str, said: &str) -> bool {
    let pattern = model::substitute(said.trim_end_matches('/'), |_| "*".to_owned());
    !pattern.starts_with('*') && wildmatch::WildMatch::new(&pattern).matches(asked.trim_end_matches('/'))
}
