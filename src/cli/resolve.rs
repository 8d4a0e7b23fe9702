//! From a line's words to a command.

use std::sync::Arc;

use crate::catalog::Api;
use crate::command::{Command, Selection, discover};
use crate::error::Result;

pub enum Resolved {
    Command {
        api: Arc<Api>,
        command: Command,
        words_used: usize,
    },
    Group {
        api: Arc<Api>,
        name: String,
    },
    /// `start` is 1 where the first word named the API.
    Unknown {
        api: Arc<Api>,
        start: usize,
    },
}

pub fn resolve(selection: &Selection, words: &[String]) -> Result<Resolved> {
    const DEEPEST: usize = 32;
    let (api, start) = match words.first().filter(|first| selection.is_api(first)) {
        Some(name) => (Api::open(&selection.home, name)?, 1),
        None => (selection.default_api()?, 0),
    };
    let own = &words[start..];
    let plain = own.iter().take(DEEPEST).take_while(|word| !word.is_empty() && !word.contains('.')).count();
    for count in (0..=plain).rev() {
        let name = own[..count].join(".");
        let mut command = Command::named(&selection.home, &api, &name)?;
        if command.is_none()
            && count > 1
            && let Some(renamed) = api.aliased(&name)?.first()
        {
            command = Command::named(&selection.home, &api, renamed)?;
        }
        if let Some(command) = command {
            // A word after a command that is also a group was meant as one of the group's.
            let is_wrong_member = count < own.len() && api.group(&name)?.is_some();
            return Ok(if is_wrong_member {
                Resolved::Unknown { api, start }
            } else {
                Resolved::Command { api, command, words_used: start + count }
            });
        }
        if count == own.len() && !discover::children(&selection.home, &api, &name)?.is_empty() {
            return Ok(Resolved::Group { api, name });
        }
    }
    Ok(if own.is_empty() { Resolved::Group { api, name: String::new() } } else { Resolved::Unknown { api, start } })
}
