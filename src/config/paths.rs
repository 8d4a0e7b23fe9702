//! The config, cache and state folders.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Result};
use crate::world::World;

#[derive(Debug)]
pub struct Paths {
    pub config: PathBuf,
    pub cache: PathBuf,
    pub state: PathBuf,
}

impl Paths {
    pub fn of(world: &World) -> Self {
        let under =
            |home: &Path| Self { config: home.join("config"), cache: home.join("cache"), state: home.join("state") };
        if let Some(home) = world.variable("OCLI_HOME") {
            return under(Path::new(home));
        }
        match etcetera::choose_base_strategy() {
            Ok(base) => Self {
                config: base.config_dir().join("ocli"),
                cache: base.cache_dir().join("ocli/cache"),
                state: base.state_dir().unwrap_or_else(|| base.cache_dir()).join("ocli"),
            },
            // Nothing can be made under this path, so reads work and writes say to set OCLI_HOME.
            Err(_) => under(Path::new("/dev/null/no-home")),
        }
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn api_file(&self, name: &str) -> PathBuf {
        self.config.join("apis").join(format!("{name}.api"))
    }

    /// Refuses to read or write a user-named path that leads to keys or to ocli's own files.
    pub fn guard(&self, path: &Path) -> Result<()> {
        let resolved = resolve(path);
        let is_key_folder =
            |part: &std::ffi::OsStr| [".ssh", ".gnupg", ".aws"].iter().any(|name| part.eq_ignore_ascii_case(name));
        let own =
            [&self.config, &self.cache, &self.state].into_iter().any(|folder| resolved.starts_with(resolve(folder)));
        if own || resolved.iter().chain(path).any(is_key_folder) {
            let message =
                format!("{} is in .ssh, .gnupg, .aws or ocli's own folders, which calls never touch", path.display());
            return Err(Error::input(message).suggest("Use a file somewhere else."));
        }
        Ok(())
    }
}

/// The path with its links resolved, as far as it exists.
pub(super) fn resolve(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // A dangling link still says where a write would land.
    for _ in 0..MAX_LINKS {
        let (Ok(target), Some(folder)) = (path.read_link(), path.parent()) else { break };
        path = folder.join(target);
    }
    let existing =
        path.ancestors().find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)));
    existing.map_or_else(|| path.clone(), |found| found.components().collect())
}
