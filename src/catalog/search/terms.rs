//! From text to terms: stems, Chinese character pairs, everyday synonyms, and what a verb asks for.

use std::sync::LazyLock;

use crate::text;

pub type Term = u32;

/// Words that mean the same, or nearly, in the names of commands. Each row is tried both ways.
const SYNONYMS: &str = "
create new add make open register insert post start file submit provision buy purchase
delete remove destroy erase drop purge clear prune clean unset discard
update edit modify change set rename patch replace configure adjust
get show view fetch retrieve read display inspect describe see detail info
list all enumerate browse
search find lookup query look
send post create deliver write
stop halt terminate kill shutdown cancel abort end
start launch run begin trigger dispatch execute exec invoke
restart reboot
rerun retry redo
rollback revert undo restore
copy duplicate clone
upload attach put import
download export content raw
invite add
kick remove
ban block
close resolve finish complete done
check verify validate test
subscribe watch follow
repo repository
org organization organisation
pr pull
issue ticket bug
user member people person account someone
me my authenticated current self own myself whoami
channel conversation chat room group
message msg text sms chat
email mail
comment reply note
folder directory dir
file document doc attachment asset
image picture photo
server droplet instance vm machine host node
db database
config configuration setting preference
env environment
var variable
secret credential password
key token
webhook hook callback
app application
log history
stat statistic metric usage analytic
event meeting appointment
calendar agenda schedule
task todo
label tag
permission access role acl collaborator collaboration share
payment charge pay
price cost
bill billing invoice
cert certificate ssl tls
domain zone dns
backup snapshot
status state health
reaction react emoji
vector point embedding
transcribe transcription
translate translation
generate generation
completion prompt
sheet spreadsheet
record row entry item
count number total
version release revision
workspace team
free freebusy busy availability
创建 新增 新建 添加 增加
删除 移除 去掉
更新 修改 编辑 更改
获取 查询 查看 读取
列表 列出 所有
搜索 查找
群 群组 群聊
用户 成员 员工
日程 会议";

const STOP_WORDS: [&str; 52] = [
    "a",
    "an",
    "the",
    "of",
    "to",
    "for",
    "in",
    "on",
    "at",
    "by",
    "with",
    "from",
    "into",
    "and",
    "or",
    "is",
    "are",
    "be",
    "this",
    "that",
    "these",
    "it",
    "its",
    "i",
    "do",
    "does",
    "did",
    "can",
    "how",
    "some",
    "as",
    "if",
    "please",
    "want",
    "need",
    "api",
    "s",
    "your",
    "you",
    "up",
    "one",
    "there",
    "has",
    "have",
    "we",
    "our",
    "about",
    "using",
    "via",
    "specific",
    "specified",
    "given",
];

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
    fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "list" | "all" | "which" | "who" | "browse" | "search" | "find" | "列表" | "列出" | "搜索" | "所有" => {
                Self::List
            }
            "get" | "show" | "view" | "fetch" | "retrieve" | "read" | "see" | "what" | "download" | "look"
            | "inspect" | "check" | "获取" | "查询" | "查看" => Self::Get,
            "create" | "new" | "add" | "make" | "insert" | "send" | "post" | "upload" | "open" | "buy" | "give"
            | "创建" | "新增" | "新建" | "添加" | "发送" => Self::Create,
            "update" | "edit" | "modify" | "change" | "set" | "rename" | "patch" | "replace" | "更新" | "修改"
            | "编辑" => Self::Update,
            "delete" | "remove" | "destroy" | "erase" | "drop" | "删除" | "移除" => Self::Delete,
            _ => return None,
        })
    }

    pub fn of_command(name: &str, summary: &str, method: &str) -> Self {
        let first_word = |text: &str| text::words(text).first().and_then(|word| Self::of_word(word));
        match (
            first_word(name.rsplit('.').next().unwrap_or_default()).or_else(|| first_word(text::fitting(summary, 12))),
            method,
        ) {
            (_, "DELETE") => Self::Delete,
            (Some(intent), _) => intent,
            (None, "GET" | "HEAD") => Self::Get,
            (None, "PUT" | "PATCH") => Self::Update,
            (None, _) => Self::Act,
        }
    }

    /// The factor for a command's intent, given the query's. A query with no verb mostly wants to read.
    pub fn agreement(asked: Option<Self>, command: u32) -> f32 {
        let row = match asked {
            None => [1.0, 0.98, 0.93, 0.88, 0.78, 0.95],
            Some(Self::List) => [1.0, 0.88, 0.6, 0.6, 0.55, 0.68],
            Some(Self::Get) => [0.96, 1.0, 0.68, 0.62, 0.55, 0.75],
            Some(Self::Create) => [0.6, 0.6, 1.0, 0.86, 0.55, 0.88],
            Some(Self::Update) => [0.6, 0.62, 0.82, 1.0, 0.58, 0.85],
            Some(Self::Delete | Self::Act) => [0.55, 0.55, 0.55, 0.65, 1.0, 0.78],
        };
        row.get(command as usize).copied().unwrap_or(1.0)
    }
}

/// One word of a query.
pub struct Concept {
    /// The terms that express it, the closest first.
    pub terms: Vec<(Term, f32)>,
    pub weight: f32,
    pub intent: Option<Intent>,
}

fn is_chinese(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}')
}

/// Words, with Chinese, which has no spaces, as each pair of neighbouring characters.
fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for word in text::words(text) {
        if word.is_ascii() {
            tokens.push(word);
            continue;
        }
        let letters: Vec<char> = word.chars().collect();
        for run in letters.chunk_by(|a, b| is_chinese(*a) == is_chinese(*b)) {
            let size = if is_chinese(run[0]) { run.len().min(2) } else { run.len() };
            tokens.extend(run.windows(size).map(String::from_iter));
        }
    }
    tokens.retain(|token| !STOP_WORDS.contains(&token.as_str()));
    tokens
}

/// A light stem, so that `merges`, `merged` and `merging` meet `merge`.
fn term(word: &str) -> Term {
    let word = text::singular(word);
    let stem =
        ["ing", "ed"].iter().find_map(|ending| word.strip_suffix(ending)).filter(|stem| stem.len() > 3).map(|stem| {
            match stem.as_bytes() {
                [.., a, b] if a == b && b.is_ascii() && !b"lsfz".contains(b) => &stem[..stem.len() - 1],
                _ => stem,
            }
        });
    let stem = stem.unwrap_or(&word);
    crc32fast::hash(stem.strip_suffix('e').filter(|stem| stem.len() > 3).unwrap_or(stem).as_bytes())
}

pub fn of_text(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for term in tokens(text).iter().map(|token| term(token)) {
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}

/// Verbs that nearly every command has, which say nothing about how special it is.
pub fn is_plain_verb(candidate: Term) -> bool {
    static VERBS: LazyLock<[Term; 6]> =
        LazyLock::new(|| ["list", "get", "create", "update", "delete", "retrieve"].map(term));
    VERBS.contains(&candidate)
}

pub fn of_query(query: &str) -> Vec<Concept> {
    const MOST_WORDS: usize = 40;
    const SYNONYM: f32 = 0.7;
    let words: Vec<String> = tokens(query).into_iter().take(MOST_WORDS).collect();
    let rows: Vec<Vec<Term>> = SYNONYMS.lines().map(|row| row.split(' ').map(term).collect()).collect();
    let concept = |(position, word): (usize, &String)| {
        let own = term(word);
        let mut terms = vec![(own, 1.0)];
        // Names run words together: `configmaps`, `rollback`.
        let neighbours = [
            position.checked_sub(1).map(|before| words[before].clone() + word),
            words.get(position + 1).map(|after| word.clone() + after),
        ];
        terms.extend(neighbours.into_iter().flatten().map(|joined| (term(&joined), 1.0)));
        terms.extend(rows.iter().filter(|row| row.contains(&own)).flatten().map(|other| (*other, SYNONYM)));
        // Later in a query, such a word is a noun or an adjective: "list open issues".
        let intent = Intent::of_word(word)
            .filter(|_| position == 0 || !word.is_ascii() || position + 1 == words.len() && is_plain_verb(own));
        let is_weak = intent.is_some() || ["me", "my", "all", "new", "much", "many", "when"].contains(&word.as_str());
        Concept { terms, weight: if is_weak { 0.45 } else { 1.0 }, intent }
    };
    words.iter().enumerate().map(concept).collect()
}
