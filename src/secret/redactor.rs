//! Masks secrets by their known values, and by the names that they stand under.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use wildmatch::WildMatch;

use super::{MASK, is_scheme, is_sensitive_header, is_sensitive_name};
use crate::{files, parallel, text};

/// Masking a shorter value would mangle ordinary words.
const SHORTEST_MASKED: usize = 6;

/// The secrets that one API's calls have met, and the names under which that API takes them.
/// Clones share what they learn.
#[derive(Clone, Default)]
pub struct Redactor(Arc<Known>);

#[derive(Default)]
struct Known {
    values: Mutex<Values>,
    names: Mutex<Names>,
    parent: Option<Redactor>,
}

/// Each as `text::squash` gives it.
#[derive(Default)]
struct Names {
    /// Where the API takes its credentials.
    keys: BTreeSet<String>,
    /// What the description calls a password.
    declared: BTreeSet<String>,
    /// Patterns for names that only sound secret.
    public: BTreeSet<String>,
}

/// A batch may bring thousands, so a text is searched for all of them in one pass.
#[derive(Default)]
struct Values {
    all: BTreeSet<String>,
    first_letters: BTreeSet<char>,
}

impl Values {
    /// The longest value that `text` starts with.
    fn leading(&self, mut text: &str) -> Option<&str> {
        loop {
            let nearest = self.all.range::<str, _>((Bound::Unbounded, Bound::Included(text))).next_back()?;
            if text.starts_with(nearest) {
                return Some(nearest);
            }
            let shared = text.char_indices().zip(nearest.chars()).find(|((_, own), other)| own != other)?;
            text = &text[..shared.0.0];
        }
    }

    fn replace(&self, mut rest: &str, stand_in: impl Fn(&str) -> String) -> String {
        let mut replaced = String::with_capacity(rest.len());
        while let Some((at, letter)) = rest.char_indices().find(|(_, letter)| self.first_letters.contains(letter)) {
            let secret = self.leading(&rest[at..]);
            replaced.push_str(&rest[..at]);
            match secret {
                Some(secret) => replaced.push_str(&stand_in(secret)),
                None => replaced.push(letter),
            }
            rest = &rest[at + secret.map_or(letter.len_utf8(), str::len)..];
        }
        replaced + rest
    }
}

/// Whether a secret is too odd to be in any data by chance, which a password such as `airflow` is not.
fn is_unmistakable(secret: &str) -> bool {
    const SHORTEST: usize = 10;
    secret.len() >= SHORTEST && !secret.chars().all(char::is_lowercase)
}

fn stowed(secret: &str) -> String {
    format!("{MASK}{}{MASK}", &files::digest(["stowed", secret])[..16])
}

impl Redactor {
    /// A redactor for one API. It tells this one what it learns, and never hears of another API's secrets.
    pub fn for_api<'a>(&self, key_names: impl IntoIterator<Item = &'a str>, public_names: &[String]) -> Self {
        let own = Self(Arc::new(Known { parent: Some(self.clone()), ..Known::default() }));
        let keys: Vec<String> = key_names.into_iter().map(text::squash).collect();
        let pattern = |name: &String| name.split('*').map(text::squash).collect::<Vec<_>>().join("*");
        for known in own.lineage() {
            let mut names = parallel::lock(&known.names);
            names.keys.extend(keys.iter().cloned());
            names.public.extend(public_names.iter().map(pattern));
        }
        own
    }

    fn lineage(&self) -> impl Iterator<Item = &Known> {
        std::iter::successors(Some(&*self.0), |known| known.parent.as_ref().map(|parent| &*parent.0))
    }

    /// Has `value` masked from now on, with and without its scheme word, as it is and as a URL spells it.
    pub fn remember(&self, value: &str) {
        let (first, rest) = value.split_once(' ').unwrap_or(("", value));
        let whole = if is_scheme(first) { rest } else { value };
        let spellings = [whole.to_owned(), rest.to_owned(), text::percent_encode(rest), text::percent_encode(value)];
        let is_stand_in = value.ends_with(MASK) || value.starts_with("{{");
        for known in self.lineage().filter(|_| !is_stand_in) {
            let mut values = parallel::lock(&known.values);
            for spelling in spellings.iter().filter(|spelling| spelling.len() >= SHORTEST_MASKED) {
                values.first_letters.extend(spelling.chars().next());
                values.all.insert(spelling.clone());
            }
        }
    }

    /// Has whatever stands under this name masked from now on.
    pub fn remember_name(&self, name: &str) {
        for known in self.lineage() {
            parallel::lock(&known.names).declared.insert(text::squash(name));
        }
    }

    pub fn remember_header(&self, name: &str, value: &str) {
        if self.is_sensitive_header(name) {
            self.remember(value);
        }
    }

    pub fn remember_headers(&self, headers: &[(String, String)]) {
        headers.iter().for_each(|(name, value)| self.remember_header(name, value));
    }

    /// Whether the API takes a credential under this name.
    pub fn is_key_name(&self, name: &str) -> bool {
        parallel::lock(&self.0.names).keys.contains(&text::squash(name))
    }

    /// Whether a field of this name holds a secret, usually or for this API.
    pub fn is_sensitive_field(&self, name: &str) -> bool {
        let (names, squashed) = (parallel::lock(&self.0.names), text::squash(name));
        let is_public = || names.public.iter().any(|pattern| WildMatch::new(pattern).matches(&squashed));
        names.declared.contains(&squashed) || is_sensitive_name(name) && !is_public()
    }

    /// The same for a parameter.
    pub fn is_sensitive(&self, name: &str) -> bool {
        self.is_sensitive_field(name) || self.is_key_name(name)
    }

    pub fn is_sensitive_header(&self, name: &str) -> bool {
        is_sensitive_header(name) || self.is_sensitive(name)
    }

    /// A query or a form with the secrets among its pairs masked.
    pub fn masked_pairs(&self, pairs: &str) -> String {
        let masked = |pair: &str| match pair.split_once('=') {
            Some((name, _)) if self.is_sensitive(&text::percent_decode(name)) => format!("{name}={MASK}"),
            _ => pair.to_owned(),
        };
        pairs.split('&').map(masked).collect::<Vec<_>>().join("&")
    }

    pub fn masked_url(&self, url: &url::Url) -> String {
        self.redact(&match url.as_str().split_once('?') {
            Some((place, query)) if !query.is_empty() => format!("{place}?{}", self.masked_pairs(query)),
            other => other.map_or(url.as_str(), |(place, _)| place).to_owned(),
        })
    }

    /// Masks the text under each name that is a secret's, at any depth, and tells whether there was any.
    /// `name` is the one that `value` itself stands under.
    pub fn mask_fields(&self, name: &str, value: &mut Value) -> bool {
        match value {
            Value::String(text) if !text.is_empty() && !text.starts_with("{{") && self.is_sensitive_field(name) => {
                *text = MASK.to_owned();
                true
            }
            Value::Array(items) => items.iter_mut().map(|item| self.mask_fields(name, item)).max() == Some(true),
            Value::Object(fields) => {
                fields.iter_mut().map(|(name, field)| self.mask_fields(name, field)).max() == Some(true)
            }
            _ => false,
        }
    }

    pub fn redact(&self, text: &str) -> String {
        parallel::lock(&self.0.values).replace(text, |_| MASK.to_owned())
    }

    /// For text that is part of a result, where a word that only equals a password must stay.
    pub fn redact_unmistakable(&self, text: &str) -> String {
        let stand_in = |secret: &str| if is_unmistakable(secret) { MASK } else { secret }.to_owned();
        parallel::lock(&self.0.values).replace(text, stand_in)
    }

    pub fn redact_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_json(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.redact_json(field));
                let rename = |(name, field): (String, Value)| (self.redact_unmistakable(&name), field);
                *fields = std::mem::take(fields).into_iter().map(rename).collect();
            }
            _ => {}
        }
    }

    /// Text to be stored, with marks in place of its secrets. Whoever knows them can `unstow` it whole.
    pub fn stow(&self, text: &str) -> String {
        parallel::lock(&self.0.values).replace(text, stowed)
    }

    pub fn unstow(&self, text: String) -> String {
        let values = parallel::lock(&self.0.values);
        let restore = |text: String, secret: &String| text.replace(&stowed(secret), secret);
        if text.contains(MASK) { values.all.iter().fold(text, restore) } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_api_knows_only_its_own_secrets_and_messages_know_all() {
        let all = Redactor::default();
        let (keyed, other) = (all.for_api(["sesame"], &[]), all.for_api([], &[]));
        keyed.remember_header("sesame", "sesame-1");
        other.remember_header("sesame", "colour-1");
        let masked = [&keyed, &other, &all].map(|redactor| redactor.redact("sesame-1 colour-1"));
        assert_eq!(masked, ["*** colour-1", "sesame-1 colour-1", "*** colour-1"]);
    }

    #[test]
    fn no_secret_is_left_in_any_text_and_stowing_loses_nothing() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut word = |length: std::ops::Range<usize>| -> String {
                (0..random.usize(length)).map(|_| ['x', 'y', 'é'][random.usize(..3)]).collect()
            };
            let (redactor, secrets) = (Redactor::default(), [(); 20].map(|()| word(6..9)));
            secrets.iter().for_each(|secret| redactor.remember(secret));
            let text = [word(0..40), secrets[0].clone(), word(0..40)].concat();
            let shown = redactor.redact(&text);
            assert!(!secrets.iter().any(|secret| shown.contains(secret)), "{seed}: {shown}");
            assert_eq!(redactor.unstow(redactor.stow(&text)), text);
        }
    }
}
