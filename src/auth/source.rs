//! Where a credential comes from: the environment, a command or the store.

use std::process::{Command, Stdio};

use super::{Auth, Credentials, Slot};
use crate::error::{Again, Control, Error, Kind, Result, Task, phrase};
use crate::model::Identity;
use crate::secret::{Redactor, Secret};
use crate::text;

/// Where a credential is, found without reading a store or running anything.
#[derive(Clone)]
pub enum Source {
    Environment(Box<Credentials>),
    Command(String),
    Stored(Slot),
    /// An app's id and secret in the environment, which a token is fetched with.
    Client,
}

impl Auth {
    pub fn source(&self, identity: Identity) -> Option<Source> {
        let stored = |slot: Slot| self.vault().filter(|vault| vault.holds(slot)).map(|_| Source::Stored(slot));
        if identity == Identity::Bot {
            let has_secret = self.prefixes().any(|prefix| self.variable_under(&prefix, "client-secret").is_some());
            let has_client = has_secret && self.client_id().is_some() && self.offers_app_tokens();
            return has_client.then_some(Source::Client).or_else(|| stored(Slot::Bot));
        }
        let command = || self.profile().text("token-command").map(|command| Source::Command(command.to_owned()));
        let signer = || {
            let keys = Credentials { aws: Some(self.signs().then(|| self.aws_keys())??), ..Credentials::default() };
            keys.tell(self.redactor());
            Some(Source::Environment(Box::new(keys)))
        };
        let given = self.prefixes().find_map(|prefix| self.in_environment(&prefix));
        given.or_else(command).or_else(|| stored(Slot::User)).or_else(signer)
    }

    fn in_environment(&self, prefix: &str) -> Option<Source> {
        let secret = |ending: &str| self.variable_under(prefix, ending).map(|value| Secret::from(value.to_owned()));
        let of_scheme = |name: &String| Some((name.clone(), secret(&format!("token-{}", text::kebab(name)))?));
        let password = self.exact_variable(prefix, "password").unwrap_or_default();
        let given = Credentials {
            token: secret("token"),
            basic: self.variable_under(prefix, "username").map(|user| format!("{user}:{password}").into()),
            keys: self.info.schemes.keys().filter_map(of_scheme).collect(),
            ..Credentials::default()
        };
        // The password that a stored login was made with is there to renew it.
        let is_for_login = || {
            let user = self.variable_under(prefix, "username");
            given.token.is_none() && self.stored_sign_in().is_some_and(|stored| Some(stored.user.as_str()) == user)
        };
        (given.is_usable() && !is_for_login()).then(|| {
            given.tell(self.redactor());
            Source::Environment(Box::new(given))
        })
    }

    /// What tells the login that an identity calls with from any other, through all its renewals. Nothing is run
    /// or renewed to learn it.
    pub fn login_mark(&self, identity: Identity) -> Result<String> {
        self.marks[identity as usize].get_or_init(|| self.read_login_mark(identity)).clone()
    }

    fn read_login_mark(&self, identity: Identity) -> Result<String> {
        Ok(match (self.source(identity), self.vault()) {
            (Some(Source::Environment(given)), _) => given.login_mark(),
            (Some(Source::Command(command)), _) => format!("command {command}"),
            (Some(Source::Client), _) => format!("app {}", self.client_id().unwrap_or_default()),
            (Some(Source::Stored(slot)), Some(vault)) => {
                let stored = vault.load::<Credentials>(slot)?.unwrap_or_default();
                stored.tell(self.redactor());
                stored.login_mark()
            }
            _ => String::new(),
        })
    }

    /// Who calls: the one asked for, the only one that the operation allows, or else whoever is logged in.
    pub fn identity(&self, allowed: &[Identity]) -> Result<Identity> {
        match (self.asked, allowed) {
            (Some(asked), [only]) if asked != *only => {
                let again = Again::with(Control::As.set_to(only.name()));
                Err(Error::new(Kind::PermissionDenied, format!("only the {} can make this call", only.name()))
                    .suggest(again))
            }
            (Some(identity), _) | (None, &[identity]) if identity == Identity::User || self.asked.is_some() => {
                Ok(identity)
            }
            // A token from the environment is used for any call, since only its server knows whose it is.
            (None, [Identity::Bot])
                if self.source(Identity::Bot).is_none()
                    && matches!(self.source(Identity::User), Some(Source::Environment(_) | Source::Command(_))) =>
            {
                Ok(Identity::User)
            }
            (None, [Identity::Bot]) => Ok(Identity::Bot),
            _ if self.source(Identity::User).is_none() && self.source(Identity::Bot).is_some() => Ok(Identity::Bot),
            _ => Ok(Identity::User),
        }
    }

    /// Which kinds of credential a source has, with none of their values.
    pub fn outline(&self, source: &Source) -> Credentials {
        let stored = |slot| self.vault()?.outline(slot).ok()?.map(|(_, outline)| outline);
        match source {
            Source::Environment(given) => Some(given.masked()),
            Source::Stored(slot) => stored(*slot),
            Source::Command(_) | Source::Client => None,
        }
        .unwrap_or_else(|| Credentials { token: Some(Secret::masked()), ..Credentials::default() })
    }
}

pub(super) fn run_token_command(command: &str, redactor: &Redactor) -> Result<Secret> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let failed = |cause: String| {
        Error::new(Kind::Unauthenticated, format!("the token-command {cause}"))
            .suggest(phrase!("Run it yourself to see why. It is among the settings: ", Task::ListSettings))
    };
    let output = Command::new(shell)
        .args([flag, command])
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| failed(format!("did not start: {cause}")))?;
    let token = Secret::from(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    redactor.remember(token.expose());
    if !output.status.success() {
        return Err(failed(format!(
            "failed ({}): {}",
            output.status,
            text::shorten(&text::one_line(&String::from_utf8_lossy(&output.stderr)), 200)
        )));
    }
    match token.expose() {
        "" => Err(failed("printed nothing".to_owned())),
        printed if printed.contains('\n') => {
            Err(failed("printed several lines, and must print the token alone".to_owned()))
        }
        _ => Ok(token),
    }
}
