//! How calls are to be made.

use std::sync::Arc;
use std::time::Duration;

use crate::auth::{self, Auth};
use crate::config::{Home, Profile, Servers};
use crate::error::Result;
use crate::model::{Identity, Info};
use crate::transport::{Connection, Network};

/// Whether requests are really sent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// They are.
    #[default]
    Live,
    /// The description answers them, with no network.
    Mock,
    /// They are only shown.
    DryRun,
    /// A dry run that may read, to show what would change.
    Diff,
}

impl Mode {
    /// Whether it is a dry run of either kind.
    pub fn is_dry(self) -> bool {
        matches!(self, Self::DryRun | Self::Diff)
    }
}

/// How calls are to be made. What is unset comes from the API's profile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Whether requests are really sent.
    pub mode: Mode,
    /// Replaces the description's servers.
    pub base_url: Option<String>,
    /// Whose server, credential and defaults to use.
    pub profile: Option<String>,
    /// Whether to call as the user or as the app.
    pub identity: Option<Identity>,
    /// How long to wait for a reply.
    pub timeout: Option<Duration>,
    /// How often to try again, where that cannot duplicate anything.
    pub retries: Option<u32>,
}

impl Settings {
    /// The way to the API with this name and description. Nothing is opened until a request is sent.
    pub(crate) fn connect(&self, home: &Home, name: Option<&str>, info: &Info) -> Result<Connection> {
        let profile =
            name.map_or_else(|| Ok(Profile::empty()), |name| Profile::select(home, name, self.profile.as_deref()))?;
        let servers = Servers::new(&home.world, name, info, &profile, self.base_url.as_deref())?;
        let redactor = home.world.redactor.for_api(auth::key_names(info, &profile), &info.public_names);
        let transport = Box::new(Network::new(&home.world, &profile, self.timeout, redactor.clone()));
        Ok(Connection { profile, servers, transport, redactor })
    }

    /// That API's credentials, for logging in and out.
    pub(crate) fn auth(&self, home: &Home, name: Option<&str>, info: Arc<Info>) -> Result<Auth> {
        let connection = Arc::new(self.connect(home, name, &info)?);
        Ok(Auth::new(home, name, info, connection, self.identity))
    }
}
