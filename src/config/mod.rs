//! Where ocli's files live, and the settings in them.

mod file;
mod keys;
mod paths;
mod profile;

pub use file::{Config, Settings};
pub use keys::{Key, POLICY_KEYS};
pub use paths::Paths;
pub use profile::{DEFAULT_PROFILE, Profile, variable_prefix};

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::world::World;

/// The surroundings with their configuration read: what every command starts from.
#[derive(Clone)]
pub struct Home {
    pub world: Arc<World>,
    pub paths: Arc<Paths>,
    pub config: Arc<Config>,
}

impl Home {
    pub fn open(world: Arc<World>) -> Result<Self> {
        let paths = Paths::of(&world);
        let config = Config::read(&paths.config_file())?;
        Ok(Self { world, paths: Arc::new(paths), config: Arc::new(config) })
    }
}

/// Names of APIs and profiles become file names and parts of keys and variables.
pub fn check_name(what: &str, name: &str) -> Result<()> {
    let fits = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    if name.len() <= 64 && name.starts_with(|first: char| first.is_ascii_alphanumeric()) && name.chars().all(fits) {
        return Ok(());
    }
    Err(Error::usage(format!("{name:?} cannot name {what}"))
        .suggest("Use up to 64 letters, digits, - and _, such as my-api."))
}
