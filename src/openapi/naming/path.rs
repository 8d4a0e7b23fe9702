//! Names from paths: the nouns are the literal segments, and the verb says what is done to them.

use std::collections::{HashMap, HashSet};

use super::{Hints, verbs};
use crate::model::{self, Operation, Risk};
use crate::text;

/// Collections that hold everything else, with the percentage of operations that makes them a mere scope.
const SCOPES: [(&str, usize); 10] = [
    ("accounts", 25),
    ("namespaces", 25),
    ("tenants", 25),
    ("resource-groups", 25),
    ("subscriptions", 75),
    ("workspaces", 75),
    ("projects", 90),
    ("organizations", 90),
    ("orgs", 90),
    ("locations", 90),
];

#[derive(Clone, PartialEq)]
enum Segment {
    Word(String),
    Parameter,
}

struct Route {
    segments: Vec<Segment>,
    /// What follows a colon or `#Action=`, which is a verb whatever it says.
    action: Option<String>,
}

pub fn is_version(segment: &str) -> bool {
    let digits = segment.strip_prefix(['v', 'V']).unwrap_or(segment);
    let rest = ["alpha", "beta", "preview"].iter().fold(digits.to_owned(), |rest, stage| rest.replace(stage, ""));
    let is_stage = segment == "beta" || segment == "alpha";
    is_stage
        || (digits.starts_with(|first: char| first.is_ascii_digit())
            && rest.chars().all(|letter| letter.is_ascii_digit() || ".-_p".contains(letter)))
}

pub fn version(path: &str) -> Option<&str> {
    path.split('/').find(|segment| is_version(segment))
}

pub fn without_versions(path: &str) -> String {
    model::substitute(&path.split('/').filter(|segment| !is_version(segment)).collect::<Vec<_>>().join("/"), |_| {
        String::new()
    })
}

pub fn is_file_ending(word: &str) -> bool {
    ["json", "xml", "yaml", "yml", "php", "aspx", "do", "html", "txt", "csv"].contains(&word)
}

/// The parts of a path such as `/chat.postMessage`.
pub fn dotted_parts(operation: &Operation) -> Option<Vec<&str>> {
    let mut segments =
        operation.path_and_query().0.split('/').skip_while(|segment| segment.is_empty() || is_preamble(segment));
    let parts: Vec<&str> = segments.next().filter(|only| !only.contains('{'))?.split('.').collect();
    let is_word = |part: &&str| part.starts_with(char::is_alphabetic) && !is_file_ending(part);
    (segments.next().is_none() && parts.len() > 1 && parts.iter().all(is_word)).then_some(parts)
}

fn is_preamble(segment: &str) -> bool {
    is_version(segment)
        || ["api", "apis", "rest", "openapi", "openapis", "restapi"].contains(&text::squash(segment).as_str())
}

fn is_plural(noun: &str) -> bool {
    const ONE_THING: [&str; 6] = ["settings", "preferences", "details", "stats", "status", "logs"];
    text::singular(noun) != noun && !ONE_THING.iter().any(|ending| noun.ends_with(ending))
}

impl Route {
    fn of(operation: &Operation) -> Self {
        let path = model::substitute(operation.path_and_query().0, |_| "{}".to_owned());
        let (path, colon) = path.rsplit_once(':').filter(|(_, verb)| !verb.contains(['/', '{'])).unwrap_or((&path, ""));
        let in_key = operation.path.split(['#', '?', '&']).skip(1).find_map(|pair| {
            let (key, value) = pair.split_once('=')?;
            ["action", "method", "target"]
                .iter()
                .any(|name| key.to_lowercase().ends_with(name))
                .then(|| value.rsplit('.').next())?
        });
        let mut segments = Vec::new();
        for segment in path.split('/').filter(|segment| !segment.is_empty()) {
            if is_version(segment)
                || (segment == "json" && !segments.is_empty())
                || (segments.is_empty() && is_preamble(segment))
            {
                continue;
            }
            // Of `pods.json` and `batch.k8s.io`, the first label is the noun.
            let (first, ending) = segment.split_once('.').unwrap_or((segment, ""));
            let is_domain = ending.ends_with(".io") || ending.ends_with(".com") || ending.ends_with(".org");
            let literal = if is_domain || is_file_ending(ending) || first == "{}" { first } else { segment };
            let word = text::kebab(literal);
            segments.extend(Some(word).filter(|word| !word.is_empty()).map(Segment::Word));
            segments.extend(literal.contains("{}").then_some(Segment::Parameter));
        }
        Self { segments, action: Some(text::kebab(in_key.unwrap_or(colon))).filter(|action| !action.is_empty()) }
    }

    /// The positions of words that are followed by a parameter and then by more words.
    fn scopes(&self) -> impl Iterator<Item = (usize, &str)> {
        let words_end = self.segments.iter().rposition(|segment| *segment != Segment::Parameter).unwrap_or(0);
        self.segments[..words_end].windows(2).enumerate().filter_map(|(position, pair)| match pair {
            [Segment::Word(word), Segment::Parameter] => Some((position, word.as_str())),
            _ => None,
        })
    }
}

/// What naming one operation needs to know about the others.
pub struct Survey<'a> {
    scopes: Vec<&'static str>,
    methods: HashMap<&'a str, Vec<&'a str>>,
    /// The paths that have items below them, as `/pets` has `/pets/{id}`.
    collections: HashSet<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn of(operations: &[&'a Operation]) -> Self {
        let mut methods: HashMap<_, Vec<_>> = HashMap::new();
        let mut uses: HashMap<String, usize> = HashMap::new();
        for operation in operations {
            methods.entry(operation.path.as_str()).or_default().push(operation.method.as_str());
            let lower = operation.path.to_lowercase();
            if SCOPES.iter().any(|(scope, _)| lower.contains(&scope[..4])) {
                Route::of(operation).scopes().for_each(|(_, word)| *uses.entry(word.to_owned()).or_default() += 1);
            }
        }
        let is_scope = |(word, share): &(&str, usize)| {
            uses.get(*word).is_some_and(|uses| uses * 100 >= share * operations.len() && (*share < 50 || *uses >= 10))
        };
        let parent =
            |path: &&'a str| Some(path.strip_suffix('}')?.rsplit_once("/{").filter(|(_, name)| !name.contains('/'))?.0);
        let collections = methods.keys().filter_map(parent).collect();
        Self { scopes: SCOPES.into_iter().filter(is_scope).map(|(word, _)| word).collect(), methods, collections }
    }

    /// How many operations share a path.
    pub fn siblings(&self, operation: &Operation) -> usize {
        self.methods.get(operation.path.as_str()).map_or(0, Vec::len)
    }

    pub fn name(&self, operation: &Operation, hints: &Hints) -> String {
        let mut route = Route::of(operation);
        // `UnDismiss` is one verb, and not its opposite.
        let id_words: Vec<String> = format!(" {} ", text::words(operation.id.as_deref().unwrap_or_default()).join(" "))
            .replace(" un ", " un")
            .split_whitespace()
            .map(str::to_owned)
            .collect();
        let siblings = self.methods.get(operation.path.as_str()).map_or(&[][..], Vec::as_slice);
        // In `/watch/pods` with the id `watchPods`, the first segment is the verb.
        let leading = id_words.first().filter(|verb| verbs::is_clear(verb)).map(|verb| Segment::Word(verb.clone()));
        let before_last =
            &route.segments[..route.segments.iter().rposition(|segment| *segment != Segment::Parameter).unwrap_or(0)];
        if let Some(position) =
            before_last.iter().position(|segment| Some(segment) == leading.as_ref()).filter(|position| *position < 2)
        {
            route.segments.remove(position);
        }
        self.drop_scopes(&mut route);
        let ends_in_parameter = route.segments.last() == Some(&Segment::Parameter);
        let follows_parameter = route.segments.iter().rev().nth(1) == Some(&Segment::Parameter);
        let word = |segment| if let Segment::Word(word) = segment { Some(word) } else { None };
        let mut nouns: Vec<String> = route.segments.into_iter().filter_map(word).collect();
        nouns.dedup();
        let trailing =
            Trailing { method: &operation.method, siblings, id_words: &id_words, ends_in_parameter, follows_parameter };
        let action = route.action.or_else(|| nouns.pop_if(|last| trailing.is_action(last)));
        if nouns.is_empty() && action.is_none() && !id_words.is_empty() {
            return id_words.join("-");
        }
        let is_list = hints.returns_list || self.collections.contains(operation.path.as_str());
        let verb = action.unwrap_or_else(|| trailing.verb(&nouns, is_list));
        nouns.push(verb);
        nouns.join(".")
    }

    fn drop_scopes(&self, route: &mut Route) {
        loop {
            // `accounts/{id}/close` and `namespaces/{name}/status` are about the scope itself.
            let holds_resources = |position: usize| match &route.segments[position + 2..] {
                [Segment::Word(only)] => is_plural(only),
                _ => true,
            };
            let is_leading =
                |position: usize| !route.segments[..position].contains(&Segment::Parameter) && position < 2;
            let found = route.scopes().find(|(position, word)| {
                self.scopes.contains(word) && is_leading(*position) && holds_resources(*position)
            });
            let Some((position, _)) = found else { return };
            route.segments.drain(position..position + 2);
        }
    }
}

/// The evidence about how a path ends.
struct Trailing<'a> {
    method: &'a str,
    siblings: &'a [&'a str],
    id_words: &'a [String],
    ends_in_parameter: bool,
    follows_parameter: bool,
}

impl Trailing<'_> {
    fn is_action(&self, segment: &str) -> bool {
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
        if is_resource || (self.ends_in_parameter && !verbs::is_basic(first)) {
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
    fn verb(&self, nouns: &[String], is_list: bool) -> String {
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
