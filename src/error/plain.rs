//! The spelling that belongs to no front end: an order's own parts by name, and tasks in words.

use super::{Again, Control, Login, LoginWay, Name, Setting, Spelling, Task};

/// Names things as an order does: `params.state`, `data.title`, `page_all`. An error's `Display` uses it.
pub struct Plain;

impl Plain {
    /// A sentence for `again`, with its setting in the given spelling.
    pub fn sentence(again: &Again, spelling: &dyn Spelling) -> Option<String> {
        let listed =
            |settings: &[Setting]| Vec::from_iter(settings.iter().map(|each| spelling.setting(each))).join(" and ");
        match again {
            Again::With(setting) => Some(format!("Send it again with {}.", spelling.setting(setting))),
            Again::WithAll(settings) if settings.is_empty() => Some("Send it again.".to_owned()),
            Again::WithAll(settings) => Some(format!("Send it again with {}.", listed(settings))),
            Again::Raw { method, url, headers, body, with, .. } if headers.is_empty() => {
                let data = body.as_ref().map(|body| format!(" and the data {body}")).unwrap_or_default();
                let with = if with.is_empty() { String::new() } else { format!(", with {}", listed(with)) };
                Some(format!("Continue with the command \"{method} {url}\"{data}{with}."))
            }
            // The message says what was probably meant.
            Again::Raw { .. } | Again::Corrected(_) => None,
        }
    }
}

impl Spelling for Plain {
    fn setting(&self, Setting { name, value }: &Setting) -> String {
        let name = match name {
            // A value here would show how text or a file is given, and an order has the JSON itself.
            Name::Control(control @ (Control::Data | Control::Params)) => return control.name().to_owned(),
            Name::Control(control) => control.name().replace('-', "_"),
            Name::Input(input) => format!("{}.{}", if input.is_in_body { "data" } else { "params" }, input.wire),
        };
        value.as_ref().map(|value| format!("{name} set to {value:?}")).unwrap_or(name)
    }

    fn task(&self, task: &Task) -> String {
        match task {
            Task::LogIn(login) => log_in(login),
            Task::ExplainLogin => "read how to log in".to_owned(),
            Task::ShowLogin => "check which credential is in use".to_owned(),
            Task::Set(key, value) => format!("set {key} to {value}"),
            Task::ListSettings => "check the settings".to_owned(),
            Task::ExplainSettings => "read which settings there are".to_owned(),
            Task::ListApis => "list the APIs".to_owned(),
            Task::AddApi(name) => format!("register a description as {name}"),
            Task::UpdateApi(name, source) => format!("update {name} from {source}"),
            Task::RemoveApi(name) => format!("remove the API {name}"),
            Task::AllowOrigin(origin) => format!("register it with {origin} as an allowed origin"),
            Task::CheckApi => "check the API's description and shortcuts".to_owned(),
            Task::Diagnose(name) => format!("check the connection to {name}"),
            Task::Trust => "read the project's file, and trust it".to_owned(),
            Task::ListAvailable => "list the APIs that are known by name".to_owned(),
            Task::ListWrites => "read the audit log".to_owned(),
            Task::Search(Some(words), _) => format!("search for {words:?}"),
            Task::Search(None, _) => "search the commands".to_owned(),
            Task::Describe(name, _) => format!("read the schema of {name}"),
            Task::CallRaw(method, path) => format!("use the command \"{method} {path}\""),
        }
    }

    fn again(&self, again: &Again) -> Option<String> {
        Self::sentence(again, self)
    }
}

fn log_in(Login { api, profile, is_bot, way }: &Login) -> String {
    let how = match way {
        LoginWay::Usual => None,
        LoginWay::Scopes(scopes) => Some(format!("with the scopes {}", scopes.join(", "))),
        LoginWay::Device => Some("by the device flow".to_owned()),
        LoginWay::Token => Some("with a token".to_owned()),
        LoginWay::Password => Some("with a password".to_owned()),
        LoginWay::Via(command) => Some(format!("through {command}")),
        LoginWay::Resume => Some("by finishing the login that has begun".to_owned()),
    };
    let parts = [
        Some("log in".to_owned()),
        api.as_ref().map(|api| format!("to {api}")),
        profile.as_ref().map(|profile| format!("under the profile {profile}")),
        is_bot.then(|| "as the bot".to_owned()),
        how,
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
