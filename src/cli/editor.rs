//! Lets a person edit a resource as YAML.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::output::yaml;
use crate::error::{Error, Result};
use crate::world::World;
use crate::{files, json};

/// A file of the user's own work, which is removed only once that is written.
pub struct Draft(pub PathBuf);

impl Draft {
    pub fn of(resource: &Value) -> Result<Self> {
        let make = || {
            let mut file = tempfile::Builder::new().prefix("ocli-edit-").suffix(".yaml").tempfile()?;
            std::io::Write::write_all(&mut file, yaml::render(resource, yaml::Look::Exact).as_bytes())?;
            std::io::Result::Ok(file.keep()?.1)
        };
        make().map(Self).map_err(|cause| Error::storage("write", &std::env::temp_dir(), cause))
    }

    pub fn edit(&self, world: &World) -> Result<Value> {
        const MOST_BYTES: u64 = 256 << 20;
        let usual = if cfg!(windows) { "notepad" } else { "vi" };
        let editor = world.variable("VISUAL").or(world.variable("EDITOR")).unwrap_or(usual);
        let words = shlex::split(editor).unwrap_or_default();
        let failed = |cause: String| {
            Error::failed(format!("the editor {editor:?} {cause}; nothing was written"))
                .suggest("Set EDITOR to your editor.")
        };
        let (program, arguments) = words.split_first().ok_or_else(|| failed("is no command".to_owned()))?;
        let status = Command::new(program)
            .args(arguments)
            .arg(&self.0)
            .status()
            .map_err(|cause| failed(format!("did not start: {cause}")))?;
        if !status.success() {
            return Err(failed(format!("ended with {status}")));
        }
        json::parse_file(&files::read_input(&self.0, MOST_BYTES)?)
            .map_err(|cause| Error::input(cause).within("nothing was written"))
    }

    pub fn discard(self) {
        let _ = std::fs::remove_file(self.0);
    }
}
