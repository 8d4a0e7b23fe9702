//! Text for people in which settings and tasks stay typed, so that each front end can spell them its own way
//! without touching the words around them.

use serde::{Deserialize, Serialize};

use super::{Again, Control, Name, Setting, Task};

/// Builds a [`Phrase`]. A literal is formatted as by `format!`, and any other part is converted.
macro_rules! phrase {
    (@part $text:literal) => { $crate::error::Phrase::from(format!($text)) };
    (@part $other:expr) => { $crate::error::Phrase::from($other) };
    ($($part:expr),+ $(,)?) => { $crate::error::Phrase::join([$($crate::error::phrase!(@part $part)),+], "") };
}
pub(crate) use phrase;

/// Words, with the settings and tasks that they speak of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Phrase(Vec<Term>);

/// One piece of a [`Phrase`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    /// Text that is shown as it is.
    Words(String),
    /// Something that the caller can set.
    Setting(Setting),
    /// Something else that the caller can do with ocli.
    Task(Task),
}

/// A front end's own words for what its callers can do.
pub trait Spelling: Sync {
    /// A setting, within a sentence.
    fn setting(&self, setting: &Setting) -> String;

    /// A task, at the end of a sentence.
    fn task(&self, task: &Task) -> String;

    /// A task that is the whole of the advice.
    fn task_alone(&self, task: &Task) -> String {
        let words = self.task(task);
        let (first, rest) = words.split_at(words.chars().next().map_or(0, char::len_utf8));
        format!("{}{rest}.", first.to_uppercase())
    }

    /// The same order with a change. `None` where this front end cannot say it.
    fn again(&self, again: &Again) -> Option<String>;
}

impl Phrase {
    /// The parts in a row, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (position, part) in parts.into_iter().enumerate() {
            if position > 0 {
                joined.push(separator);
            }
            joined.push(part);
        }
        joined
    }

    /// Adds `more` at the end.
    pub fn push(&mut self, more: impl Into<Self>) {
        for term in more.into().0 {
            match (self.0.last_mut(), term) {
                (Some(Term::Words(last)), Term::Words(words)) => last.push_str(&words),
                (_, term) => self.0.push(term),
            }
        }
    }

    /// Its pieces, in order.
    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    /// The text, in a front end's spelling.
    pub fn spell(&self, spelling: &dyn Spelling) -> String {
        let spelled = |term: &Term| match term {
            Term::Words(words) => words.clone(),
            Term::Setting(setting) => spelling.setting(setting),
            Term::Task(task) => spelling.task(task),
        };
        self.0.iter().map(spelled).collect()
    }

    pub(super) fn mask(&mut self, redactor: &crate::secret::Redactor) {
        for term in &mut self.0 {
            if let Term::Words(text) | Term::Setting(Setting { value: Some(text), .. }) = term {
                *text = redactor.redact(text);
            }
        }
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Self(if words.is_empty() { Vec::new() } else { vec![Term::Words(words)] })
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<&String> for Phrase {
    fn from(words: &String) -> Self {
        words.clone().into()
    }
}

impl From<Setting> for Phrase {
    fn from(setting: Setting) -> Self {
        Self(vec![Term::Setting(setting)])
    }
}

impl From<Name> for Phrase {
    fn from(name: Name) -> Self {
        Setting::from(name).into()
    }
}

impl From<Control> for Phrase {
    fn from(control: Control) -> Self {
        Setting::from(control).into()
    }
}

impl From<Task> for Phrase {
    fn from(task: Task) -> Self {
        Self(vec![Term::Task(task)])
    }
}

/// A part that may be absent.
impl<T: Into<Phrase>> From<Option<T>> for Phrase {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
