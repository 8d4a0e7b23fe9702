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
            let has_client =
                self.client_id().is_some() && self.variable("client-secret").is_some() && self.offers_app_tokens();
            return has_client.then_some(Source::Client).or_else(|| stored(Slot::Bot));
        }
        let secret = |ending: &str| self.variable(ending).map(|value| Secret::from(value.to_owned()));
        let of_scheme = |name: &String| Some((name.clone(), secret(&format!("token-{}", text::kebab(name)))?));
        // A password may end in a space, so it is not trimmed.
        let password =
            self.home.world.variable(&self.variable_name("password")).map(|password| Secret::from(password.to_owned()));
        let given = Credentials {
            token: secret("token"),
            basic: self
                .variable("username")
                .map(|user| format!("{user}:{}", password.as_ref().map_or("", Secret::expose)).into()),
            keys: self.info.schemes.keys().filter_map(of_scheme).collect(),
            ..Credentials::default()
        };
        if given.is_usable() {
            given.tell(self.redactor());
            password.iter().for_each(|password| self.redactor().remember(password.expose()));
            return Some(Source::Environment(Box::new(given)));
        }
        self.profile()
            .text("token-command")
            .map(|command| Source::Command(command.to_owned()))
            .or_else(|| stored(Slot::User))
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
    if token.expose().is_empty() { Err(failed("printed nothing".to_owned())) } else { Ok(token) }
}
