//! What a caller can do next.

use serde::{Deserialize, Serialize};

use super::{Name, Phrase, Setting, Spelling, Term};

/// The next step after an error.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    /// A step in words.
    Advice(Phrase),
    /// Something else to do with ocli first.
    Task(Task),
    /// The same order, with a change.
    Again(Again),
    /// A whole command, spelled by the front end that made the error. The engine gives none.
    Command(String),
}

/// The same order, with a change.
#[derive(Clone, Debug, PartialEq)]
pub enum Again {
    /// With one more setting.
    With(Setting),
    /// With several.
    WithAll(Vec<Setting>),
    /// With its slips corrected.
    Corrected(Vec<Correction>),
    /// As a raw call with the same settings, which is how a list is resumed from a link.
    Raw {
        /// The API's name, if it is registered.
        api: Option<String>,
        /// The HTTP method.
        method: String,
        /// The whole URL, without any credential.
        url: String,
        /// Headers to add, by name and value.
        headers: Vec<(String, String)>,
        /// The body, as JSON.
        body: Option<String>,
        /// Settings to add.
        with: Vec<Setting>,
    },
}

/// What was probably meant by one slip.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// What was given.
    pub slip: Slip,
    /// What takes its place. With no value, the one that was given is kept.
    pub meant: Setting,
}

/// The part of the input that a correction replaces.
#[derive(Clone, Debug, PartialEq)]
pub enum Slip {
    /// A name, as it was given.
    Flag(String),
    /// One value of the setting that the correction names.
    Value(String),
    /// A value that came with no name.
    Word(String),
    /// Nothing: the setting is added.
    Omission,
}

/// Something that ocli can do, other than the order at hand.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Task {
    /// Log in.
    LogIn(Login),
    /// Read how to log in.
    ExplainLogin,
    /// See which credential is in use.
    ShowLogin,
    /// Give a setting, `API.KEY`, a value.
    Set(String, String),
    /// List the settings.
    ListSettings,
    /// Read which settings there are.
    ExplainSettings,
    /// List the APIs.
    ListApis,
    /// Register a description under this name.
    AddApi(String),
    /// Read the API with this name again, from this source.
    UpdateApi(String, String),
    /// Remove the API with this name.
    RemoveApi(String),
    /// Register the description again, and let it refer to this origin.
    AllowOrigin(String),
    /// List the faults in the API's description and shortcuts.
    CheckApi,
    /// Check the way to the API with this name.
    Diagnose(String),
    /// Accept what the project's file says.
    Trust,
    /// List the APIs whose descriptions ocli can find by name.
    ListAvailable,
    /// List the writes that were attempted.
    ListWrites,
    /// Search for a command, by these words or else by the caller's own.
    Search(Option<String>, ApiChoice),
    /// See what the command with this name takes.
    Describe(String, ApiChoice),
    /// Make a raw call with this method and path.
    CallRaw(String, String),
}

/// Which API a task is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ApiChoice {
    /// It need not be said.
    Implied,
    /// A registered one.
    Named(String),
    /// A description that is not registered.
    Source(String),
}

/// A login that would help.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Login {
    /// `None` for the default API.
    pub api: Option<String>,
    /// `None` for the default profile.
    pub profile: Option<String>,
    /// Whether it is the app's and not the user's.
    pub is_bot: bool,
    /// How it is made.
    pub way: LoginWay,
}

/// How a login is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LoginWay {
    /// By whichever flow the API offers.
    #[default]
    Usual,
    /// The same, asking for these scopes too.
    Scopes(Vec<String>),
    /// By the device flow.
    Device,
    /// With a token that the caller has.
    Token,
    /// With a user's name and password, by OAuth.
    Password,
    /// Through this operation of the API's own.
    Via(String),
    /// By finishing one that has begun.
    Resume,
}

impl Hint {
    /// The text, in a front end's spelling. `None` where that front end cannot say it.
    pub fn spell(&self, spelling: &dyn Spelling) -> Option<String> {
        match self {
            Self::Advice(advice) => Some(advice.spell(spelling)),
            Self::Task(task) => Some(spelling.task_alone(task)),
            Self::Again(again) => spelling.again(again),
            Self::Command(command) => Some(command.clone()),
        }
    }
}

impl<T: Into<Phrase>> From<T> for Hint {
    fn from(advice: T) -> Self {
        let advice = advice.into();
        if let [Term::Task(task)] = advice.terms() { Self::Task(task.clone()) } else { Self::Advice(advice) }
    }
}

impl From<Again> for Hint {
    fn from(again: Again) -> Self {
        Self::Again(again)
    }
}

impl Again {
    /// The same order, with one more setting.
    pub fn with(setting: impl Into<Setting>) -> Self {
        Self::With(setting.into())
    }
}

impl Correction {
    /// `value` replaces the one that was given.
    pub fn new(slip: Slip, name: Name, value: Option<&str>) -> Self {
        Self { slip, meant: Setting { name, value: value.map(str::to_owned) } }
    }
}
