//! Reads that are sent by POST, known by their own words. In doubt, a POST is a write.

use super::Operation;
use crate::text;

const READING: [&str; 12] =
    ["get", "list", "search", "filter", "find", "lookup", "count", "describe", "read", "fetch", "range", "query"];
/// As a path's last word, these are as often things that a POST makes.
const ALSO_NOUNS: [&str; 5] = ["list", "filter", "count", "range", "read"];
/// These write wherever they stand.
#[rustfmt::skip]
const WRITING: &[&str] = &[
    "create", "add", "insert", "upsert", "update", "modify", "edit", "replace", "patch", "put", "save", "delete",
    "remove", "mark", "reset", "clear", "send", "generate", "regenerate", "execute", "exec", "graphql", "mutate",
    "mutation", "increment", "decrement", "cancel", "submit", "enable", "disable", "subscribe", "unsubscribe", "async",
];
/// These write where they lead, and are nouns elsewhere, as in `getUploadUrl`.
#[rustfmt::skip]
const WRITING_FIRST: &[&str] = &[
    "set", "start", "stop", "run", "upload", "import", "export", "sync", "refresh", "register", "publish", "trigger",
    "store", "move", "copy", "assign", "attach", "link", "lock", "claim", "apply", "approve", "new", "make", "change",
    "record", "report", "request", "schedule", "share", "open", "close", "allow", "block", "issue", "build", "define",
];

/// What the description shows beside the operation's own words.
#[derive(Default)]
pub struct ReadSigns<'a> {
    pub given_name: Option<&'a str>,
    pub takes_pages: bool,
    /// Whether its path is also changed or deleted.
    pub is_resource: bool,
    /// That of its first success.
    pub status: u16,
}

pub fn reading_verb(word: &str) -> Option<&'static str> {
    READING.into_iter().find(|verb| *verb == word)
}

/// The words of the last part of an id or a path, less those that only repeat the method or say "many".
fn own_words(name: &str) -> Vec<String> {
    let last = name.trim_end_matches(".json").rsplit(['/', '.', ':', '=']).find(|part| !part.is_empty());
    let mut words = text::words(last.unwrap_or_default());
    if words.len() > 1 && ["post", "batch", "bulk"].contains(&words[0].as_str()) {
        words.remove(0);
    }
    words.pop_if(|last| last == "post" || last.parse::<u32>().is_ok());
    words
}

/// A summary's first words. "Run a search" opens with `search`.
fn opening_of(summary: &str) -> Vec<String> {
    let words = text::words(summary);
    let is_carrier = |word: &String| ["run", "runs", "perform", "performs", "a", "an"].contains(&word.as_str());
    let start = words.iter().position(|word| !is_carrier(word)).filter(|start| reading_verb(&words[*start]).is_some());
    words.into_iter().skip(start.unwrap_or(0)).take(3).collect()
}

fn writes(words: &[String]) -> bool {
    let is_joined =
        |pair: &[String]| ["and", "or", "then"].contains(&pair[0].as_str()) && reading_verb(&pair[1]).is_none();
    let first_read = words.iter().position(|word| reading_verb(word).is_some()).unwrap_or(words.len());
    words.iter().any(|word| WRITING.contains(&word.as_str())) || words[first_read..].windows(2).any(is_joined)
}

fn leads_with_write(words: &[String]) -> bool {
    let among = |verb: &str| WRITING.contains(&verb) || WRITING_FIRST.contains(&verb);
    words.first().is_some_and(|first| among(first) || among(&text::singular(first)))
}

impl Operation {
    /// For a POST whose own verb only reads, and none of whose words writes: that verb.
    pub fn reading_verb(&self, signs: &ReadSigns) -> Option<&'static str> {
        // What makes something, or answers with nothing, is no read.
        if self.method != "POST" || [201, 202, 204].contains(&signs.status) {
            return None;
        }
        let in_id = own_words(signs.given_name.or(self.id.as_deref()).unwrap_or_default());
        let in_path = if self.path.ends_with('}') { Vec::new() } else { own_words(&self.path) };
        let in_summary = opening_of(&self.summary);
        let first = |words: &[String]| reading_verb(words.first()?);
        let is_said = first(&in_id).or(first(&in_summary)).is_some();
        let joins_a_write =
            in_summary.get(1).is_some_and(|second| second == "and" || second == "or") && writes(&in_summary);
        let does_write = writes(&in_id)
            || writes(&in_path)
            || joins_a_write
            || leads_with_write(&in_summary)
            || leads_with_write(&in_id)
            || leads_with_write(&in_path) && in_path.len() == 1 && !in_path[0].ends_with('s')
            || self.path.contains("graphql")
            || in_path == ["batch"];
        // `POST /messages/{id}/read` marks a message, whatever its id is.
        let by_path =
            first(&in_path).or(in_path.last().and_then(|last| reading_verb(last)).filter(|last| *last == "search"));
        let is_noun = |verb: &&str| {
            ALSO_NOUNS.contains(verb) && in_path.len() == 1 && !is_said && (signs.is_resource || *verb == "read")
        };
        let marks = in_path == ["read"] && self.path.contains("}/") && self.produces.is_empty();
        // `KV_Range` and `usersSearch` end with their verb.
        let id_ends = in_id.last().and_then(|last| reading_verb(last)).filter(|last| !ALSO_NOUNS.contains(last));
        let verb = by_path.filter(|verb| !is_noun(verb)).or(first(&in_id)).or(id_ends);
        // A verb in the middle of an id counts where the summary opens with one too.
        let verb = verb.or_else(|| first(&in_summary).and(in_id.iter().find_map(|word| reading_verb(word))))?;
        (!does_write && !marks && (verb != "query" || signs.takes_pages)).then_some(verb)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verb(line: &str) -> Option<&'static str> {
        let mut parts = line.splitn(3, ' ').map(str::to_owned);
        let (path, id, summary) = (parts.next().unwrap(), parts.next(), parts.next().unwrap_or_default());
        Operation { method: "POST".to_owned(), path, id, summary, ..Operation::default() }
            .reading_verb(&ReadSigns::default())
    }

    #[test]
    fn a_post_reads_by_its_own_verb_and_only_where_no_word_writes() {
        let reads = [
            "/runs/filter",
            "/v3/kv/range KV_Range",
            "/files/list_folder",
            "/things:batchGet",
            "/ DescribeTables",
            "/{index}/_search search-3 Run a search",
        ];
        assert_eq!(reads.map(verb), ["filter", "range", "list", "get", "describe", "search"].map(Some));
        let writes = [
            "/users/get-or-create",
            "/docs/find findAndLock",
            "/filter createFilter",
            "/lists",
            "/_async_search",
            "/messages/{id}/read readMessage",
            "/search searchPost Saves a search",
            "/v3/kv/deleterange KV_DeleteRange",
            "/query",
            "/graphql getThings",
            "/batch getMany",
        ];
        assert_eq!(writes.map(verb), [None; 11]);
    }
}
