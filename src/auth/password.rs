//! Logins with a user's name and secret, by OAuth's password grant or through the API's own endpoint.

use serde_json::Value;

use super::credentials::SignIn;
use super::login::Flow;
use super::vault::Store;
use super::{Auth, Credentials, Form, Slot, Via, oauth};
use crate::error::{Error, Kind, Result};
use crate::model::{self, Identity};
use crate::secret::Secret;
use crate::{json, text};

fn holds_secret(fields: &Value) -> bool {
    json::fields(fields)
        .any(|(name, value)| value.is_string() && crate::secret::is_sensitive_name(name) || holds_secret(value))
}

impl Auth {
    /// The user's name, which may be empty, and the password that the environment has.
    pub fn given_password(&self) -> Option<(String, Secret)> {
        self.own_prefix().into_iter().chain(self.prefixes()).find_map(|prefix| {
            let password = self.exact_variable(&prefix, "password")?.to_owned();
            Some((self.variable_under(&prefix, "username").unwrap_or_default().to_owned(), password.into()))
        })
    }

    /// How the stored login was made, if with a password. It reads no secret.
    pub(super) fn stored_sign_in(&self) -> Option<SignIn> {
        self.vault()?.outline(Slot::User).ok()??.1.sign_in
    }

    /// Refuses to send one user's password as Basic where the API's way is a login, which another has made.
    pub(super) fn check_same_user(&self, given: &Credentials) -> Result<()> {
        let takes_basic = self.profile().text("auth.type") == Some("basic")
            || self.info.schemes.values().any(|scheme| scheme.place == model::Place::Basic);
        let is_password_alone = given.basic.is_some() && given.token.is_none() && !takes_basic;
        let Some(stored) = is_password_alone.then(|| self.stored_sign_in()).flatten() else { return Ok(()) };
        let message =
            format!("the stored login is {}'s, and {} names another user", stored.user, self.variable_name("username"));
        Err(Error::new(Kind::Unauthenticated, message).suggest(self.how_to_log_in(Identity::User, &[])))
    }

    /// With no `via`, it is OAuth's password grant.
    pub fn log_in_with_password(
        &self,
        user: String,
        secret: Secret,
        via: Option<Via>,
        scopes: &[String],
    ) -> Result<Value> {
        let vault = self.own_vault()?;
        let mut wanted = Credentials { login: uuid::Uuid::new_v4().simple().to_string(), ..Credentials::default() };
        let forms = via.iter().flat_map(|via| via.refresh.iter().chain([&via.login]));
        if let Some(url) = forms.filter_map(|form| model::http_url(&form.url).ok()).find(|url| !self.trusts(url, false))
        {
            let (cause, fix) = self.withheld_because(Identity::User, &url);
            return Err(Error::new(Kind::Unauthenticated, cause).suggest(fix));
        }
        if via.is_none() {
            let provider = self.provider(Some(Flow::Password))?;
            (wanted.client, wanted.scopes) = (Some(provider.client), [scopes, &provider.scopes].concat());
        }
        let field = via.as_ref().and_then(|via| via.login.secret_at.as_ref()).map(|(_, name)| text::squash(name));
        let is_machines = field.is_some_and(|name| ["secret", "key", "token"].iter().any(|word| name.contains(word)));
        let sign_in = SignIn { user, secret: None, via };
        let mut granted =
            self.signed_in(&Credentials { sign_in: Some(sign_in.clone()), ..wanted }, &sign_in, &secret)?;
        // A login that takes further secrets is as little to be written down as a password.
        let has_more_secrets = sign_in.via.as_ref().is_some_and(|via| holds_secret(&via.login.fields));
        if let Some(via) = granted.sign_in.as_mut().and_then(|own| own.via.as_mut()).filter(|_| has_more_secrets) {
            via.login = Form::default();
        }
        self.store(Identity::User, |_| Ok(granted.clone()))?;
        let is_sealed = vault.outline(Slot::User)?.is_some_and(|(store, _)| store == Store::Keyring);
        if granted.refresh_token.is_none() && (is_sealed || is_machines && !has_more_secrets) {
            granted.sign_in = Some(SignIn { secret: Some(secret), ..sign_in });
            let _lock = vault.lock()?;
            vault.rewrite(Slot::User, &granted.masked(), &granted)?;
        }
        Ok(self.report_login(Identity::User))
    }

    fn signed_in(&self, before: &Credentials, sign_in: &SignIn, secret: &Secret) -> Result<Credentials> {
        match &sign_in.via {
            Some(via) => via.log_in(&self.line(), before, &sign_in.user, secret),
            None => oauth::by_password(&self.line(), before, &sign_in.user, secret),
        }
    }

    fn secret_for(&self, sign_in: &SignIn) -> Option<Secret> {
        let given = self.given_password().filter(|(user, _)| *user == sign_in.user).map(|(_, secret)| secret);
        let is_whole = sign_in.via.as_ref().is_none_or(|via| !via.login.method.is_empty());
        given.or(sign_in.secret.clone()).filter(|_| is_whole)
    }

    pub(super) fn can_renew(&self, credentials: &Credentials) -> bool {
        credentials.can_renew() || credentials.sign_in.as_ref().is_some_and(|own| self.secret_for(own).is_some())
    }

    /// A new token: by the refresh token, and failing that by logging in again.
    pub(super) fn renewed(&self, current: &Credentials) -> Result<Credentials> {
        let (line, Some(sign_in)) = (self.line(), &current.sign_in) else { return oauth::renew(&self.line(), current) };
        current.tell(self.redactor());
        let refreshed = match (&current.refresh_token, &sign_in.via) {
            (Some(token), Some(via)) => via.refresh(&line, current, token),
            (Some(_), None) => oauth::renew(&line, current),
            (None, _) => Err(Error::new(Kind::Unauthenticated, "it has expired")),
        };
        match (refreshed, self.secret_for(sign_in)) {
            (Err(error), Some(secret)) if error.kind == Kind::Unauthenticated => {
                self.signed_in(current, sign_in, &secret)
            }
            (outcome, _) => outcome,
        }
    }
}
