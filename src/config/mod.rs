//! Where ocli's files live, the settings in them, and the servers that those choose.

mod file;
mod keys;
mod paths;
mod profile;
mod servers;

pub use file::{ApiConfig, Config, Settings};
pub use keys::{Key, POLICY_KEYS};
pub use paths::Paths;
pub use profile::{DEFAULT_PROFILE, Profile, variable_prefix};
pub use servers::Servers;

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

/// An API's name becomes a file's name, and part of keys and variables.
pub fn check_api_name(name: &str) -> Result<()> {
    check_name("an API", name, "-_.")
}

pub fn check_profile_name(name: &str) -> Result<()> {
    check_name("a profile", name, "-_")
}

fn check_name(what: &str, name: &str, signs: &str) -> Result<()> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric();
    if name.len() <= 64
        && name.starts_with(is_plain)
        && name.chars().all(|letter| is_plain(letter) || signs.contains(letter))
    {
        return Ok(());
    }
    Err(Error::usage(format!("{name:?} cannot name {what}"))
        .suggest("Use up to 64 letters, digits and dashes, such as my-api."))
}
