//! What is held for one identity.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::aws::AwsKeys;
use super::jwt;
use super::via::{Form, Via};
use crate::model::{ClientAuth, Exchange};
use crate::secret::{Redactor, Secret};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Credentials {
    /// For whichever accepted scheme suits it best.
    pub token: Option<Secret>,
    /// `user:password`.
    pub basic: Option<Secret>,
    /// Credentials for particular schemes, by name.
    pub keys: BTreeMap<String, Secret>,
    pub refresh_token: Option<Secret>,
    /// Unix seconds.
    pub expires_at: Option<i64>,
    pub renew_at: Option<i64>,
    pub scopes: Vec<String>,
    /// What the token came from. It is kept so that a later description cannot redirect a refresh.
    pub client: Option<Client>,
    /// For an app token made from the environment: which app and server it was for.
    pub fingerprint: String,
    /// For a user's OAuth login: what tells it from the next, since its tokens change.
    pub login: String,
    /// For a login with a password or the like: how it is made again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sign_in: Option<SignIn>,
    /// Set where the token is a session's cookies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<CookieSession>,
    /// Whether the token is to be sent with no word before it, where the description names none.
    pub is_bare: bool,
    /// In an outline: whether the token is a JWT.
    pub is_jwt: bool,
    /// For an app token: the scopes that were asked for.
    pub asked: Vec<String>,
    #[serde(skip)]
    pub aws: Option<AwsKeys>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SignIn {
    pub user: String,
    /// Kept only where no refresh token does its work. A person's password is kept only under a keyring's seal.
    pub secret: Option<Secret>,
    /// `None` for OAuth's password grant.
    pub via: Option<Via>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CookieSession {
    /// The header that a write must carry against forgery, with its value.
    pub csrf: Option<(String, Secret)>,
}

/// What an assertion for RFC 7523 is made from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Assertion {
    pub key_file: String,
    pub subject: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Client {
    pub id: String,
    pub secret: Option<Secret>,
    pub auth: ClientAuth,
    pub token_url: String,
    pub refresh_url: Option<String>,
    pub revocation_url: Option<String>,
    /// Whether it gets tokens for itself, with no user.
    pub is_app: bool,
    pub exchange: Option<Exchange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assertion: Option<Assertion>,
    /// More fields for the provider, such as `audience`. An empty one is left out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, String>,
}

impl Credentials {
    pub fn is_usable(&self) -> bool {
        self.token.is_some() || self.basic.is_some() || !self.keys.is_empty()
    }

    pub fn can_renew(&self) -> bool {
        self.refresh_token.is_some() && (self.client.is_some() || self.sign_in.is_some())
            || self.client.as_ref().is_some_and(|client| client.is_app)
            || self.sign_in.as_ref().is_some_and(|sign_in| sign_in.secret.is_some())
    }

    pub fn holds_jwt(&self) -> bool {
        self.is_jwt || self.token.as_ref().is_some_and(|token| jwt::claims(token.expose()).is_some())
    }

    pub fn has_expired(&self, now: i64) -> bool {
        self.expires_at.is_some_and(|at| at <= now)
    }

    pub fn is_stale(&self, rejected: Option<&Secret>, now: i64) -> bool {
        (rejected.is_some() && self.token.as_ref() == rejected) || self.renew_at.is_some_and(|at| at <= now)
    }

    /// Takes a new token, to be renewed a tenth of its life early, and at most five minutes early.
    pub fn set_token(&mut self, token: String, lifetime: Option<u64>, now: i64) {
        let lifetime = lifetime.filter(|seconds| *seconds > 0).map(|seconds| seconds.min(1 << 32) as i64);
        self.token = Some(token.into());
        self.expires_at = lifetime.map(|seconds| now + seconds);
        self.renew_at = self.expires_at.zip(lifetime).map(|(at, seconds)| at - (seconds / 10).min(300));
    }

    /// It may hold a secret.
    pub fn login_mark(&self) -> String {
        let user = self.basic.as_ref().and_then(|basic| basic.expose().split(':').next());
        let tokens = self.token.iter().chain(self.keys.values()).map(Secret::expose);
        let signer = self.aws.as_ref().map(|keys| &keys.id);
        if let Some(name) =
            signer.or(self.sign_in.as_ref().map(|sign_in| &sign_in.user)).filter(|name| !name.is_empty())
        {
            return format!("named {name}");
        }
        match &self.client {
            None if self.sign_in.is_some() => format!("user {}", self.login),
            Some(client) if client.is_app => format!("app {}", client.id),
            Some(client) => format!("user {} {}", client.id, self.login),
            None => format!("given {}", user.into_iter().chain(tokens).collect::<Vec<_>>().join(" ")),
        }
    }

    pub fn tell(&self, redactor: &Redactor) {
        let password = self.basic.as_ref().and_then(|basic| basic.expose().split_once(':'));
        password.into_iter().for_each(|(_, password)| redactor.remember(password));
        let of_client = self.client.as_ref().and_then(|client| client.secret.as_ref());
        let own = [&self.token, &self.basic, &self.refresh_token].into_iter().flatten();
        let kept = self.sign_in.iter().flat_map(|sign_in| &sign_in.secret);
        let own =
            own.chain(kept).chain(self.aws.iter().flat_map(|keys| keys.session_token.iter().chain([&keys.secret])));
        let cookies = self.session.iter().zip(&self.token).flat_map(|(_, all)| all.expose().split("; "));
        cookies.filter_map(|pair| pair.split_once('=')).for_each(|(_, value)| redactor.remember(value));
        own.chain(self.keys.values()).chain(of_client).for_each(|secret| redactor.remember(secret.expose()));
    }

    pub fn masked(&self) -> Self {
        let mask = |secret: &Option<Secret>| secret.as_ref().map(Secret::to_masked);
        Self {
            token: mask(&self.token),
            basic: self.basic.as_ref().map(|_| Secret::masked()),
            keys: self.keys.iter().map(|(name, key)| (name.clone(), key.to_masked())).collect(),
            refresh_token: mask(&self.refresh_token),
            client: self.client.clone().map(|client| Client { secret: mask(&client.secret), ..client }),
            fingerprint: String::new(),
            sign_in: self.sign_in.clone().map(|SignIn { user, secret, via }| SignIn {
                user,
                secret: secret.map(|_| Secret::masked()),
                via: via.map(|via| Via {
                    command: via.command,
                    login: Form { method: via.login.method, ..Form::default() },
                    ..Via::default()
                }),
            }),
            session: self
                .session
                .clone()
                .map(|own| CookieSession { csrf: own.csrf.map(|(name, _)| (name, Secret::masked())) }),
            is_jwt: self.holds_jwt(),
            aws: self.aws.clone().map(|keys| AwsKeys { secret: Secret::masked(), session_token: None, ..keys }),
            ..self.clone()
        }
    }
}
