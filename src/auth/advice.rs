//! What to do about a credential that is missing, refused or held back.

use url::Url;

use super::{Auth, Slot, Vault, place};
use crate::config::DEFAULT_PROFILE;
use crate::error::{Control, Login, LoginWay, Phrase, Task, phrase};
use crate::model::{self, Identity, Operation, Scheme};
use crate::text;

impl Auth {
    /// A login to this very API and profile.
    pub fn login(&self, identity: Identity, way: LoginWay) -> Task {
        let is_default =
            |api: &String| self.home.config.default_api() == api && self.home.world.variable("OCLI_API").is_none();
        Task::LogIn(Login {
            api: self.api.clone().filter(|api| !is_default(api)),
            profile: Some(self.profile().name.clone()).filter(|profile| profile != DEFAULT_PROFILE),
            is_bot: identity == Identity::Bot,
            way,
        })
    }

    /// The simplest way to get a credential that has `scopes`.
    pub fn how_to_log_in(&self, identity: Identity, scopes: &[String]) -> Phrase {
        let variable = self.variable_name("token");
        if self.signs() {
            return phrase!("Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.");
        }
        if let Some(earlier) = self.stored_sign_in().filter(|_| identity == Identity::User && scopes.is_empty()) {
            return self
                .login(identity, earlier.via.map_or(LoginWay::Password, |via| LoginWay::Via(via.command)))
                .into();
        }
        if self.api.is_none() {
            return phrase!("Set {variable} in the environment.");
        }
        if identity == Identity::User && (!self.offers_oauth() || (scopes.is_empty() && self.is_token_simpler())) {
            return phrase!(
                "Set {variable}, or store a token from standard input: ",
                self.login(identity, LoginWay::Token)
            );
        }
        self.login(identity, if scopes.is_empty() { LoginWay::Usual } else { LoginWay::Scopes(scopes.to_vec()) }).into()
    }

    /// What to do about a credential that the server has refused. `challenge` is its `WWW-Authenticate`.
    pub fn after_refusal(&self, identity: Identity, operation: &Operation, challenge: Option<&str>) -> Phrase {
        let held = self.source(identity).map(|source| self.outline(&source)).unwrap_or_default();
        let doubts = place::doubts(&place::accepted(&self.info, self.profile(), operation).unwrap_or_default(), &held);
        let check = match self.token_variable_in_use() {
            Some(variable) => phrase!("Check the token in {variable}."),
            None if held.aws.is_some() => {
                return phrase!("Check the AWS keys, and the API's auth.region and auth.service.");
            }
            None => self.how_to_log_in(identity, &[]),
        };
        let asked = challenge.and_then(|challenge| challenge.split([' ', ',']).next());
        let asked = asked.filter(|word| !["bearer", "basic"].contains(&word.to_lowercase().as_str()));
        let is_open = held.sign_in.is_none() && held.token.is_some() && self.profile().text("auth.prefix").is_none();
        match (doubts.lacking, &self.api) {
            (Some(scheme), _) => {
                let variable = self.variable_name(&format!("token-{}", text::kebab(&scheme)));
                phrase!("The description also asks for {scheme}: set {variable}. Otherwise: ", check)
            }
            (None, Some(api))
                if is_open && (doubts.is_prefix_guessed || asked.is_some() && self.info.schemes.is_empty()) =>
            {
                let set = Task::Set(format!("{api}.auth.prefix"), asked.unwrap_or("Token").to_owned());
                phrase!(
                    "It was sent as Bearer. If the API wants another word there, or none (''): ",
                    set,
                    ". Otherwise: ",
                    check
                )
            }
            _ => check,
        }
    }

    /// Whether the API takes plain tokens too, and no OAuth client has been set up for it.
    fn is_token_simpler(&self) -> bool {
        let is_plain = |scheme: &Scheme| scheme.oauth == Default::default() && scheme.exchange.is_none();
        let has_logged_in = |vault: Vault| {
            vault.holds(Slot::Pending)
                || vault.outline(Slot::User).is_ok_and(|held| held.is_some_and(|(_, held)| held.client.is_some()))
        };
        self.info.schemes.values().any(is_plain)
            && self.client_id().is_none()
            && !self.vault().is_some_and(has_logged_in)
    }

    /// Why a request went without its credential, and what would let it go.
    pub fn withheld_because(&self, identity: Identity, url: &Url) -> (String, Phrase) {
        let origin = model::origin(url);
        let fix = match &self.api {
            Some(_) if self.trusts(url, false) => {
                let cause = format!("no credential was sent, because the stored login was not made for {origin}");
                return (cause, self.how_to_log_in(identity, &[]));
            }
            Some(api) => phrase!("If that server is yours: ", Task::Set(format!("{api}.base-url"), origin.clone())),
            None => phrase!("If that server is yours, add ", Control::BaseUrl.set_to(&origin), "."),
        };
        (format!("no credential was sent, because {origin} is not an origin that this API's credential may go to"), fix)
    }
}
