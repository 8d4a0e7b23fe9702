//! MCP's words for what the engine speaks of. A model has the three tools and their arguments, and no more.

use crate::error::{Again, Control, Name, Plain, Setting, Spelling, Task};

pub struct Arguments;

/// Who can set something.
enum Setter {
    Call,
    /// Whoever starts the server.
    Server,
    CommandLine,
}

fn setter(name: &Name) -> Setter {
    use Control::*;
    match name {
        Name::Input(_)
        | Name::Control(
            Api | Params | Data | Jq | DryRun | Diff | PageAll | PageLimit | PageBodies | IdempotencyKey | IfNotExists
            | NoValidate | Wait | WaitUntil | WaitFail | WaitTimeout | MatchOn | EditWith,
        ) => Setter::Call,
        Name::Control(Yes | Header | Mock | Timeout | Retries | Spec | BaseUrl | Profile | As | Verbose) => {
            Setter::Server
        }
        Name::Control(
            Help | Format | Columns | Output | IncludeHeaders | FromFile | ContentType | PageDelay | EachRow,
        ) => Setter::CommandLine,
    }
}

impl Spelling for Arguments {
    fn setting(&self, setting: &Setting) -> String {
        let (name, value) = (setting.name.flag(), setting.value.as_ref());
        let value = value.map(|value| format!(" set to {value:?}")).unwrap_or_default();
        match setter(&setting.name) {
            _ if setting.name == Name::Control(Control::Help) => "the schema tool".to_owned(),
            Setter::Call => Plain.setting(setting),
            Setter::Server => format!("this server's `{name}` option{value}"),
            Setter::CommandLine => format!("the `{name}` option of ocli's command line{value}"),
        }
    }

    fn task(&self, task: &Task) -> String {
        match task {
            Task::Search(Some(words), _) => format!("call the search tool with {words:?}"),
            Task::Search(None, _) => "call the search tool".to_owned(),
            Task::Describe(name, _) => format!("call the schema tool with {name:?}"),
            Task::CallRaw(..) => Plain.task(task),
            _ => format!("ask a person to {}, on ocli's command line", Plain.task(task)),
        }
    }

    fn again(&self, again: &Again) -> Option<String> {
        match again {
            Again::With(Setting { name: Name::Control(Control::Yes), .. }) => {
                Some("Destructive calls work only where a person has started this server with --yes.".to_owned())
            }
            Again::With(setting) if !matches!(setter(&setting.name), Setter::Call) => {
                Some(format!("This needs {}, which only a person can give.", self.setting(setting)))
            }
            _ => Plain::sentence(again, self),
        }
    }
}
