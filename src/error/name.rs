//! The things that a caller can set, which each front end has its own words for.

use serde::{Deserialize, Serialize};

macro_rules! controls {
    ($($variant:ident $name:literal,)*) => {
        /// A setting that means the same on every command. `docs/reference.md` says what each does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Control {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Control {
            /// Every control.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

controls! {
    Help "help",
    Format "format",
    Jq "jq",
    Columns "columns",
    Output "output",
    IncludeHeaders "include-headers",
    Data "data",
    Params "params",
    FromFile "from-file",
    Header "header",
    ContentType "content-type",
    DryRun "dry-run",
    Diff "diff",
    Mock "mock",
    Yes "yes",
    IdempotencyKey "idempotency-key",
    IfNotExists "if-not-exists",
    MatchOn "match-on",
    EditWith "edit-with",
    EachRow "each-row",
    PageAll "page-all",
    PageLimit "page-limit",
    PageDelay "page-delay",
    PageBodies "page-bodies",
    Wait "wait",
    WaitUntil "wait-until",
    WaitFail "wait-fail",
    WaitTimeout "wait-timeout",
    NoValidate "no-validate",
    Timeout "timeout",
    Retries "retries",
    Api "api",
    Spec "spec",
    BaseUrl "base-url",
    Profile "profile",
    As "as",
    Verbose "verbose",
}

impl Control {
    /// The control with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|control| control.name() == name)
    }

    /// Whether an input of the same name keeps that name. This holds for controls that came after the first release.
    pub fn yields(self) -> bool {
        use Control::*;
        matches!(self, PageBodies | Wait | WaitUntil | WaitFail | WaitTimeout | MatchOn | EditWith | EachRow)
    }

    /// The control with this name, where no input may have it.
    pub fn reserving(name: &str) -> Option<Self> {
        Self::named(name).filter(|control| !control.yields())
    }
}

/// One of a command's own inputs: a parameter, a field of the body, or a shortcut's flag.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InputName {
    /// In kebab-case, and unique within its command.
    pub flag: String,
    /// As the API spells it.
    pub wire: String,
    /// Whether it is a field of the body.
    pub is_in_body: bool,
}

/// Something that a caller can set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Name {
    /// One of ocli's own.
    Control(Control),
    /// One of the command's own.
    Input(InputName),
}

impl Name {
    /// A name as the caller gave it, which the command need not have.
    pub fn given(name: &str) -> Self {
        let input = || Self::Input(InputName { flag: name.to_owned(), wire: name.to_owned(), is_in_body: false });
        Control::named(name).map_or_else(input, Self::Control)
    }

    /// Its kebab-case name.
    pub fn flag(&self) -> &str {
        match self {
            Self::Control(control) => control.name(),
            Self::Input(input) => &input.flag,
        }
    }

    /// This name with a value.
    pub fn set_to(self, value: impl Into<String>) -> Setting {
        Setting { name: self, value: Some(value.into()) }
    }
}

impl Control {
    /// This control with a value.
    pub fn set_to(self, value: impl Into<String>) -> Setting {
        Name::Control(self).set_to(value)
    }
}

/// A name, and the value that it is to have.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setting {
    /// What is set.
    pub name: Name,
    /// `None` for a switch that is turned on, or where only the name is meant.
    pub value: Option<String>,
}

impl From<Name> for Setting {
    fn from(name: Name) -> Self {
        Self { name, value: None }
    }
}

impl From<Control> for Setting {
    fn from(control: Control) -> Self {
        Name::Control(control).into()
    }
}
