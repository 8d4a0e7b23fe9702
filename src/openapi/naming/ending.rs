//! The verb of a name that comes from a path: its last segment, or else the operationId's or the method's.

use super::path::is_plural;
use super::verbs;
use crate::model::Risk;
use crate::text;

/// The evidence about how a path ends.
pub struct Ending<'a> {
    pub method: &'a str,
    pub siblings: &'a [&'a str],
    pub id_words: &'a [String],
    pub ends_in_parameter: bool,
    pub follows_parameter: bool,
}

impl Ending<'_> {
    pub fn is_action(&self, segment: &str) -> bool {
        let words: Vec<&str> = segment.split('-').collect();
        let first = words
            .iter()
            .find(|word| !["batch", "bulk", "quick", "force", "re"].contains(word))
            .copied()
            .unwrap_or_default();
        let is_resource = self.siblings.iter().any(|method| !matches!(*method, "GET" | "POST" | "HEAD" | "OPTIONS"))
            && self.siblings.len() > 1;
        let id_leads_with = |verb: &str| self.id_words.first().is_some_and(|word| word == verb);
        // `check-runs` and `import-jobs` are things; `delete-files` and `get-users` are not.
        let names_things = words.len() > 1 && is_plural(segment) && !verbs::is_basic(first) && !id_leads_with(first);
        // One operation offered by both GET and POST, whose id is its path's last word.
        let is_the_id =
            self.id_words.iter().rfind(|word| word.parse::<u32>().is_err()).is_some_and(|word| word == segment)
                && !self.id_words.iter().any(|word| verbs::is_basic(word));
        if is_the_id && !is_resource && self.siblings.contains(&"GET") && self.siblings.contains(&"POST") {
            return true;
        }
        // `POST .../merge` is an action even where a GET asks whether it has happened.
        if self.method == "POST"
            && self.follows_parameter
            && verbs::is_clear(segment)
            && self.id_words.iter().any(|word| word == segment)
            && !self.id_words.iter().any(|word| verbs::is_basic(word))
        {
            return true;
        }
        // `POST /secret/destroy/{path}` does something to what its parameter names.
        let is_applied = self.method != "GET"
            && self.siblings.len() == 1
            && (Risk::is_destructive_verb(first)
                || words.len() == 1 && verbs::is_clear(first) && self.method == "POST");
        if is_resource || (self.ends_in_parameter && !verbs::is_basic(first) && !is_applied) {
            return false;
        }
        if names_things {
            return false;
        }
        match self.method {
            "GET" | "HEAD" => {
                let reads = verbs::is_reading(first) && (words.len() == 1 || first == "get" || id_leads_with(first));
                let is_plain_verb = verbs::is_basic(first) && !verbs::is_method(first);
                reads
                    || is_plain_verb
                    || Risk::is_destructive_verb(segment)
                    || (verbs::is_clear(segment) && id_leads_with(segment))
            }
            "PUT" | "PATCH" if ["list", "get"].contains(&segment) => false,
            "DELETE" => Risk::is_destructive_verb(first),
            _ => {
                let is_alone = self.siblings.len() == 1;
                let id_names_a_thing = self
                    .id_words
                    .iter()
                    .any(|word| ["create", "add", "upload", "update", "set"].contains(&word.as_str()));
                let is_verb = verbs::is_clear(first) || (is_alone && verbs::is_any(first) && !verbs::is_method(first));
                if is_verb {
                    return is_alone || words.len() > 1 || verbs::is_reading(first) || !id_names_a_thing;
                }
                // An unknown word is an action where it can only be posted to, and stands where one would.
                let is_placed = self.follows_parameter
                    || id_leads_with(first)
                    || words.last().is_some_and(|last| verbs::is_clear(last));
                is_alone && is_placed && self.method == "POST" && !id_names_a_thing && !is_plural(segment)
            }
        }
    }

    /// The operationId's verb where it says more than the method does, and otherwise the method's.
    pub fn verb(&self, nouns: &[String], is_list: bool) -> String {
        let is_collection = !self.ends_in_parameter && (is_list || nouns.last().is_some_and(|noun| is_plural(noun)));
        let is_noun = |word: &str| {
            nouns.iter().flat_map(|noun| noun.split('-')).any(|noun| text::singular(noun) == text::singular(word))
        };
        let candidates = || {
            self.id_words
                .iter()
                .enumerate()
                .filter(|(position, word)| !is_noun(word) || *position == 0 && verbs::is_basic(word))
        };
        let said = candidates().find(|(position, word)| {
            verbs::is_clear(word) || verbs::is_method(word) || (*position == 0 && verbs::is_any(word))
        });
        let said = said.map(|(_, word)| word.as_str());
        let has = |method: &str| self.siblings.contains(&method);
        let verb = match (said.map(verbs::canonical), self.method) {
            (_, "HEAD" | "OPTIONS" | "TRACE") => return self.method.to_lowercase(),
            // Written with PUT, `read` marks something as read.
            (Some("get"), "PUT" | "PATCH") => said.filter(|said| *said == "read").unwrap_or("update"),
            (Some("list"), "PUT" | "PATCH") => "update",
            (Some("get"), "POST") => "get",
            (Some("delete"), _) => "delete",
            (Some("list"), "GET") if self.ends_in_parameter && !is_list => "get",
            (Some("patch"), "PATCH") if has("PUT") => "patch",
            (Some(verb), method) if !verbs::is_method(verb) && (verb, method) != ("find", "GET") => verb,
            (_, "GET") if is_collection => "list",
            (_, "GET") => "get",
            (_, "POST")
                if (self.ends_in_parameter || self.follows_parameter && !is_collection && said == Some("post"))
                    && has("GET")
                    && !has("PUT")
                    && !has("PATCH") =>
            {
                "update"
            }
            (_, "POST") => "create",
            (_, "PUT" | "PATCH") => "update",
            (_, method) => {
                return Some(text::kebab(method)).filter(|verb| !verb.is_empty()).unwrap_or_else(|| "call".to_owned());
            }
        };
        verb.to_owned()
    }
}
