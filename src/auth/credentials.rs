//! What is held for one identity.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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
}

impl Credentials {
    pub fn is_usable(&self) -> bool {
        self.token.is_some() || self.basic.is_some() || !self.keys.is_empty()
    }

    pub fn can_renew(&self) -> bool {
        self.client.as_ref().is_some_and(|client| client.is_app || self.refresh_token.is_some())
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
        match &self.client {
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
            ..self.clone()
        }
    }
}
