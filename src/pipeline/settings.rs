//! How calls are to be made, as the reserved flags say.

use std::sync::Arc;
use std::time::Duration;

use crate::auth::Auth;
use crate::config::{Home, Profile, Servers};
use crate::error::Result;
use crate::model::{Identity, Info};
use crate::transport::Transport;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Live,
    Mock,
    DryRun,
    /// A dry run that may read, to show what would change.
    Diff,
}

impl Mode {
    pub fn is_dry(self) -> bool {
        matches!(self, Self::DryRun | Self::Diff)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub mode: Mode,
    pub base_url: Option<String>,
    pub profile: Option<String>,
    pub identity: Option<Identity>,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
    /// Whether a person at a terminal may be asked to confirm.
    pub may_ask: bool,
    /// Whether nothing else is drawing progress.
    pub shows_progress: bool,
}

impl Settings {
    /// The credentials, servers and connection of the API with this name and description.
    pub fn auth(&self, home: &Home, name: Option<&str>, info: Arc<Info>) -> Result<Auth> {
        let profile =
            name.map_or_else(|| Ok(Profile::empty()), |name| Profile::select(home, name, self.profile.as_deref()))?;
        let servers = Servers::new(&home.world, name, &info, &profile, self.base_url.as_deref())?;
        let transport = Transport::new(&profile, self.timeout);
        Ok(Auth::new(home, name, info, profile, servers, transport, self.identity))
    }
}
