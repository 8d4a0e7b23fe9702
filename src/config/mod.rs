//! Where ocli's files live, the settings in them, and the servers that those choose.

mod file;
mod home;
mod keys;
mod paths;
mod profile;
mod project;
mod servers;
mod trust;

pub use file::{ApiConfig, Config, Settings};
pub use home::Home;
pub use keys::{Key, POLICY_KEYS};
pub use paths::Paths;
pub use profile::{DEFAULT_PROFILE, Profile, variable_prefix};
pub use project::{PROJECT_FILE, Parts, Project, is_personal};
pub use servers::Servers;
pub use trust::{Record, Trust};

use crate::error::{Error, Result};

fn is_policy(key: &str) -> bool {
    POLICY_KEYS.contains(&key)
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
