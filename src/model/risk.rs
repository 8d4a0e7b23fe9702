//! How much harm a call can do, and the words that tell.

use serde::{Deserialize, Serialize};

use super::Operation;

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
        )
    }

    /// Whether a command's verb or a path's last segment, such as `batch-delete`, says to destroy.
    pub fn sounds_destructive(action: &str) -> bool {
        const READS: [&str; 7] = ["get", "list", "check", "can", "preview", "search", "is"];
        let words = crate::text::words(action);
        let is_manner = |first: &String| {
            ["batch", "bulk", "force", "mass", "hard", "soft", "permanently"].contains(&first.as_str())
        };
        let edges = [words.first(), words.get(1).filter(|_| words.first().is_some_and(is_manner)), words.last()];
        !words.first().is_some_and(|first| READS.contains(&first.as_str()))
            && edges.into_iter().flatten().any(|word| Self::is_destructive_verb(word))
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

    /// The method's risk, raised by a destructive verb in the name, the id or the end of the path.
    fn raised_risk(&self) -> Risk {
        let by_method = Risk::of_method(&self.method);
        let id_verb =
            self.id.as_deref().and_then(|id| crate::text::words(id.rsplit(['/', '.']).next()?).into_iter().next());
        let last_word = self
            .path_and_query()
            .0
            .rsplit(['/', ':', '.'])
            .next()
            .filter(|last| !last.contains('{'))
            .unwrap_or_default();
        let is_destructive = Risk::sounds_destructive(self.verb())
            || id_verb.is_some_and(|verb| Risk::is_destructive_verb(&verb))
            || if by_method == Risk::Read {
                Risk::is_destructive_verb(last_word)
            } else {
                Risk::sounds_destructive(last_word)
            };
        if is_destructive { Risk::Destructive } else { by_method }
    }
}
