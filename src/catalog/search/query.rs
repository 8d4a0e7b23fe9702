//! What a query asks for: its verb, its object, and the words that may stand for each of its own.

use super::terms::{self, Term, term};
use super::weights;
use crate::text;

/// Words that mean the same, or nearly, in the names of commands. Each row is tried both ways.
const SYNONYMS: &str = include_str!("synonyms.txt");

/// What a verb asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    List,
    Get,
    Create,
    Update,
    Delete,
    /// Some other write.
    Act,
}

impl Intent {
    /// In the order of their numbers in the index.
    pub const ALL: [Self; 6] = [Self::List, Self::Get, Self::Create, Self::Update, Self::Delete, Self::Act];

    pub fn reads(self) -> bool {
        matches!(self, Self::List | Self::Get)
    }

    #[rustfmt::skip]
    fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "list" | "all" | "which" | "who" | "browse" | "search" | "find" | "列表" | "列出" | "搜索"
            | "所有" => Self::List,
            "get" | "show" | "view" | "fetch" | "retrieve" | "read" | "see" | "what" | "download" | "look" | "inspect"
            | "check" | "describe" | "is" | "has" | "was" | "did" | "does" | "how" | "when" | "where" | "why" | "获取"
            | "查询" | "查看" => Self::Get,
            "create" | "new" | "add" | "make" | "insert" | "send" | "post" | "upload" | "open" | "buy" | "give" | "put"
            | "spin" | "创建" | "新增" | "新建" | "添加" | "发送" => Self::Create,
            "update" | "edit" | "modify" | "change" | "set" | "rename" | "patch" | "replace" | "mark" | "turn" | "更新"
            | "修改" | "编辑" => Self::Update,
            "delete" | "remove" | "destroy" | "erase" | "drop" | "kick" | "wipe" | "删除" | "移除" => Self::Delete,
            _ => return None,
        })
    }

    pub fn of_command(verb: &str, summary: &str, method: &str) -> Self {
        let first_word = |text: &str| text::words(text).first().and_then(|word| Self::of_word(word));
        match (first_word(verb).or_else(|| first_word(text::fitting(summary, 12))), method) {
            (_, "DELETE") => Self::Delete,
            (Some(intent), _) => intent,
            (None, "GET" | "HEAD") => Self::Get,
            (None, "PUT" | "PATCH") => Self::Update,
            (None, _) => Self::Act,
        }
    }

    /// None for a query of nouns alone. Later in a query, a verb is a noun or an adjective: "open issues".
    fn of_query(words: &[&str]) -> Option<Self> {
        let elsewhere = |(position, word): (usize, &&str)| {
            let is_verb = !word.is_ascii() || position + 1 == words.len() && terms::is_plain_verb(term(word));
            Self::of_word(word).filter(|_| is_verb)
        };
        let is_order = words.get(1).is_some_and(|second| {
            ["a", "an", "the", "my", "our", "this", "that", "some", "someone", "me", "all", "every", "it", "people"]
                .contains(second)
                || ["up", "down", "off", "out", "back"].contains(second)
        });
        match words {
            ["set", "up", ..] => Some(Self::Create),
            ["get", "rid", ..] => Some(Self::Delete),
            _ => Self::of_word(words.first()?)
                .or_else(|| words.iter().enumerate().find_map(elsewhere))
                .or(is_order.then_some(Self::Act)),
        }
    }
}

/// One word of a query.
pub struct Concept {
    /// The terms that express it, and how closely.
    pub terms: Vec<(Term, f32)>,
    /// A verb or a pronoun, which alone finds nothing.
    pub is_weak: bool,
    /// Whether it is part of what the verb acts on, such as "a comment" in "add a comment to an issue".
    pub is_object: bool,
}

pub struct Query {
    pub concepts: Vec<Concept>,
    pub intent: Option<Intent>,
    pub is_plural: bool,
}

fn without_opening<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    match words {
        ["how", "do" | "can", "i" | "we" | "you", rest @ ..]
        | ["i", "want" | "need", "to", rest @ ..]
        | ["how", "to", rest @ ..]
        | ["please", rest @ ..] => rest,
        _ => words,
    }
}

impl Query {
    pub fn read(text: &str) -> Self {
        const MOST_WORDS: usize = 40;
        const WEAK: [&str; 10] = ["me", "my", "all", "new", "much", "many", "when", "someone", "people", "what"];
        const LINKS: [&str; 15] =
            ["of", "to", "for", "in", "on", "at", "by", "with", "from", "into", "that", "so", "as", "when", "through"];
        let tokens = terms::tokens(text);
        let all: Vec<&str> = tokens.iter().take(MOST_WORDS).map(AsRef::as_ref).collect();
        let all = without_opening(&all);
        let intent = Intent::of_query(all);
        let object_end = (2..all.len()).find(|position| LINKS.contains(&all[*position])).unwrap_or(all.len());
        let object = usize::from(intent == Some(Intent::Act))..object_end;
        let words: Vec<(usize, &str)> =
            all.iter().copied().enumerate().filter(|(_, word)| !terms::is_filler(word)).collect();
        let rows: Vec<Vec<Term>> = SYNONYMS.lines().map(|row| row.split(' ').map(term).collect()).collect();
        let concept = |(index, &(position, word)): (usize, &(usize, &str))| {
            let own = term(word);
            let mut terms = vec![(own, 1.0)];
            // Names run words together: `configmaps`, `rollback`.
            let pairs = words[index.saturating_sub(1)..words.len().min(index + 2)].windows(2);
            terms.extend(pairs.map(|pair| (term(&[pair[0].1, pair[1].1].concat()), 1.0)));
            terms
                .extend(rows.iter().filter(|row| row.contains(&own)).flatten().map(|other| (*other, weights::SYNONYM)));
            let is_verb =
                Intent::of_word(word).is_some() && (index == 0 || !word.is_ascii() || terms::is_plain_verb(own));
            Concept {
                terms,
                is_weak: is_verb || WEAK.contains(&word),
                is_object: !is_verb && object.contains(&position),
            }
        };
        Self {
            concepts: words.iter().enumerate().map(concept).collect(),
            intent,
            is_plural: words.iter().any(|(_, word)| *word == "all" || text::singular(word) != *word),
        }
    }

    /// The points for a command's intent, given the query's. A query with no verb mostly wants to read.
    pub fn agreement(&self, command: Intent) -> f32 {
        let for_number = match (command, self.is_plural) {
            _ if !self.intent.is_none_or(Intent::reads) => 0.0,
            (Intent::List, true) => weights::PLURAL_LIST,
            (Intent::Get, false) => weights::SINGULAR_GET,
            _ => 0.0,
        };
        weights::agreement(self.intent, command) + for_number
    }
}
