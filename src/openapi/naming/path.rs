//! Names from paths: the nouns are the literal segments, and the verb says what is done to them.

use std::collections::{HashMap, HashSet};

use super::ending::Ending;
use super::{Hints, verbs};
use crate::model::{self, Operation};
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

pub fn is_preamble(segment: &str) -> bool {
    is_version(segment)
        || ["api", "apis", "rest", "openapi", "openapis", "restapi"].contains(&text::squash(segment).as_str())
}

pub fn is_plural(noun: &str) -> bool {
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
        let ending =
            Ending { method: &operation.method, siblings, id_words: &id_words, ends_in_parameter, follows_parameter };
        let is_reading =
            |last: &str| hints.reading_verb.is_some() && last.split('-').next().and_then(model::reading_verb).is_some();
        let action = route.action.or_else(|| nouns.pop_if(|last| is_reading(last) || ending.is_action(last)));
        if nouns.is_empty() && action.is_none() && !id_words.is_empty() {
            return id_words.join("-");
        }
        let is_list = hints.returns_list || self.collections.contains(operation.path.as_str());
        let by_method = || match (ending.verb(&nouns, is_list), hints.reading_verb) {
            (verb, Some(own)) if ["create", "update"].contains(&verb.as_str()) => verbs::canonical(own).to_owned(),
            (verb, _) => verb,
        };
        let verb = action.unwrap_or_else(by_method);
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
