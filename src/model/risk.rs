//! How much harm a call can do, and the words that tell.

use serde::{Deserialize, Serialize};

use super::Operation;
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    Read,
    Write,
    Destructive,
}

impl Risk {
    pub fn of_method(method: &str) -> Self {
        match method {
            "GET" | "HEAD" | "OPTIONS" | "TRACE" | "QUERY" => Self::Read,
            "DELETE" | "PURGE" => Self::Destructive,
            _ => Self::Write,
        }
    }

    pub fn is_destructive_verb(word: &str) -> bool {
        matches!(
            word,
            "delete"
                | "del"
                | "remove"
                | "revoke"
                | "purge"
                | "destroy"
                | "erase"
                | "wipe"
                | "prune"
                | "terminate"
                | "uninstall"
                | "truncate"
                | "drop"
        )
    }

    /// Whether a word says to destroy, also as `deletes` or run together as in `deleterange`. `deleted` does not.
    fn says_to_destroy(word: &str) -> bool {
        const JOINED: [&str; 5] = ["delete", "remove", "revoke", "destroy", "purge"];
        let is_joined = |verb: &&str| {
            let is_led =
                word.strip_prefix(verb).is_some_and(|rest| !["d", "ed", "r", "er", "able", "dat"].contains(&rest));
            is_led || word.strip_suffix(verb).is_some_and(|start| !start.ends_with("un"))
        };
        Self::is_destructive_verb(word)
            || Self::is_destructive_verb(word.trim_end_matches('s'))
            || JOINED.iter().any(is_joined)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
    }
}

impl Operation {
    /// Sets the risk where no rule gives it.
    pub fn infer_risk(&mut self, has_reading_verb: bool) {
        let risk = self.raised_risk();
        self.is_guessed_read = has_reading_verb && risk == Risk::Write;
        self.risk = if self.is_guessed_read { Risk::Read } else { risk };
    }

    /// The method's risk, raised by a destructive word in the path, the id, the verb or the start of the summary.
    fn raised_risk(&self) -> Risk {
        const MANNERS: [&str; 8] = ["batch", "bulk", "force", "mass", "hard", "soft", "deprecated", "beta"];
        let by_method = Risk::of_method(&self.method);
        let (path, id) = (super::substitute(&self.path, |_| String::new()), self.id.as_deref().unwrap_or_default());
        let is_manner = |word: &String| MANNERS.contains(&word.as_str()) || word.ends_with("ly");
        let lead = |text: &str| text::words(text).into_iter().find(|word| !is_manner(word));
        let leads = [lead(id.rsplit(['/', '.']).next().unwrap_or_default()), lead(self.verb()), lead(&self.summary)];
        let leads = || leads.iter().flatten();
        let is_said = match by_method {
            // A GET is mostly about a deletion, as `/purge-jobs` is, so there the word must stand as the action.
            Risk::Read => {
                let mut segments = path.split(['/', ':', '.', '=', '&']).filter(|segment| !segment.is_empty());
                let acts = segments.next_back().is_some_and(|last| Risk::is_destructive_verb(&last.to_lowercase()));
                acts || leads().any(|verb| Risk::is_destructive_verb(verb.trim_end_matches('s')))
            }
            _ => {
                leads().any(|word| Risk::says_to_destroy(word))
                    || [&path, id, self.verb()]
                        .into_iter()
                        .flat_map(text::words)
                        .any(|word| Risk::says_to_destroy(&word))
            }
        };
        if is_said { Risk::Destructive } else { by_method }
    }
}
