//! What a name suggests about paging, judged by its words. A name only proposes a reading, which a reply must
//! confirm. So a name that could mean "more" is read widely, and one that would end a list is read strictly.

use crate::text;

type Words = &'static [&'static str];

/// Words that add nothing to a name.
#[rustfmt::skip]
const GLUE: Words = &[
    "x", "is", "has", "have", "are", "there", "was", "of", "the", "in", "to", "for", "all", "odata", "hydra", "ms",
    "available", "exists", "exist", "reached", "flag",
];
/// Words for a list, a part of one, or what is in it.
#[rustfmt::skip]
const LISTING: Words = &[
    "page", "pages", "paging", "pagination", "item", "items", "result", "results", "record", "records", "row",
    "rows", "entry", "entries", "element", "elements", "data", "list", "collection", "set", "batch", "chunk",
    "stream", "hit", "hits", "object", "objects", "resource", "resources", "documents", "docs", "matches", "values",
];
const MORE: Words = &["more", "next", "further", "additional", "remaining", "left", "continue", "continues"];
/// These may also speak of a search that ran out of time, so their absence does not end a list.
#[rustfmt::skip]
const CUT: Words = &[
    "truncated", "incomplete", "partial", "exceeded", "overflow", "unfinished", "capped", "limited", "clipped", "timed",
];
const LAST: Words = &["last", "end", "ended", "final", "eof", "eol", "exhausted"];
/// These may also speak of the job that made the list.
const DONE: Words = &["done", "complete", "completed", "finished"];
const NEGATION: Words = &["no", "not"];
const ONWARD: Words = &["next", "following", "forward"];
/// A sync or delta token asks for later changes, and not for the rest of this list.
#[rustfmt::skip]
const ELSEWHERE: Words = &[
    "prev", "previous", "before", "backward", "first", "self", "current", "sync", "delta", "csrf", "xsrf", "access",
    "refresh", "auth", "session", "rate", "ratelimit", "quota", "retry",
];
#[rustfmt::skip]
const CURSOR: Words = &[
    "cursor", "marker", "continuation", "continue", "bookmark", "resume", "resumption", "scroll",
];
/// These are a cursor only beside a word such as `page` or `next`.
const HANDLE: Words = &["token", "key", "id", "state", "info", "mark", "handle", "ref", "context"];
const LINK: Words = &["url", "uri", "link", "href", "path"];
const PAGING: Words = &["page", "paging", "pagination", "skip"];
const NUMBER: Words = &["number", "num", "no", "nr", "nb", "index", "idx"];
const COUNT: Words =
    &["total", "count", "found", "num", "nb", "number", "matched", "matching", "filter", "filtered", "size"];
const SIZE: Words = &["limit", "size", "max", "maximum", "per", "count", "top", "take", "rows", "length"];
const START: Words = &["start", "starting", "from", "begin", "exclusive"];
/// Words of an input that may take the id of the last row.
const KEYSET: Words = &["after", "since", "before", "until", "gt", "lt", "min", "max", "last", "older", "newer"];
const TIME: Words = &["time", "date", "timestamp", "ts", "at", "epoch", "run", "utc", "zone", "tz", "day", "year"];
/// What a call is narrowed or shaped by, and what an envelope says about itself.
#[rustfmt::skip]
const PLAIN: Words = &[
    "q", "query", "search", "term", "text", "keyword", "filter", "name", "title", "description", "summary", "sort",
    "order", "direction", "field", "fields", "select", "expand", "include", "exclude", "format", "view", "mode",
    "type", "kind", "status", "code", "message", "msg", "version", "revision", "etag", "request", "trace", "log",
    "correlation", "lang", "language", "locale", "region", "country", "currency", "owner", "user", "account",
    "project", "tag", "label", "category", "scope", "role", "depth", "level", "timeout", "took", "timezone", "month",
    "updated", "created", "modified", "namespace", "prefix", "delimiter", "email", "path", "folder", "parent", "schema", "api", "uuid",
];

/// A name as its words, in lower case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name(Vec<String>);

/// What a flag says about the list. Where flags disagree, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Said {
    More,
    /// The list has ended, whatever cursor is beside it.
    End,
    /// Nothing was cut, which a cursor may contradict.
    Whole,
}

/// A run of letters such as `totalpages`, as the paging words that it is made of.
fn split(run: &str) -> Option<Vec<&'static str>> {
    const LONGEST_RUN: usize = 32;
    const JOINED: [Words; 10] = [
        LISTING,
        MORE,
        CURSOR,
        HANDLE,
        LINK,
        COUNT,
        SIZE,
        START,
        NUMBER,
        &["has", "is", "at", "last", "skip", "offset", "end"],
    ];
    if run.is_empty() || run.len() > LONGEST_RUN {
        return run.is_empty().then(Vec::new);
    }
    let mut words = JOINED.into_iter().flatten();
    let whole = words.clone().find(|word| **word == run).map(|word| vec![*word]);
    whole.or_else(|| words.find_map(|word| Some([vec![*word], split(run.strip_prefix(word)?)?].concat())))
}

impl Name {
    pub fn of(name: &str) -> Self {
        let parts = |word: String| split(&word).map_or(vec![word], |parts| parts.into_iter().map(From::from).collect());
        Self(text::words(name).into_iter().flat_map(parts).collect())
    }

    /// This name under another, as `after` stands under `next`.
    pub fn under(&self, parent: &Self) -> Self {
        Self([&parent.0[..], &self.0].concat())
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    /// Whether it has no word but these, and glue.
    fn is_within(&self, groups: &[&[&str]]) -> bool {
        self.0.iter().all(|word| groups.iter().chain([&GLUE]).any(|words| words.contains(&word.as_str())))
    }

    /// The name with `items` for each of these words, singular or plural.
    pub fn generalised(&self, other: &Self) -> Self {
        let is_other = |word: &str| other.0.iter().any(|own| text::singular(own) == text::singular(word));
        let is_telling = |word: &str| [COUNT, MORE, PAGING].iter().any(|words| words.contains(&word));
        Self(
            self.0
                .iter()
                .map(|word| if is_telling(word) || !is_other(word) { word.clone() } else { "items".to_owned() })
                .collect(),
        )
    }

    /// What a field and the input that takes it back have in common: `nextFileName` and `startFileName`.
    fn stem(&self) -> Vec<&str> {
        let is_dropped =
            |word: &&str| [GLUE, ONWARD, START, &["last", "end", "evaluated"]].iter().any(|words| words.contains(word));
        self.0.iter().map(String::as_str).filter(|word| !is_dropped(word)).collect()
    }

    /// Whether a field of this name could go back in that input.
    pub fn answers(&self, input: &Self) -> bool {
        fn letters(name: &Name) -> impl Iterator<Item = u8> {
            name.0.iter().filter(|word| *word != "x").flat_map(|word| word.bytes())
        }
        let is_handed_on = || (self.says_next() || self.is_cursor()) && !self.stem().is_empty();
        letters(self).eq(letters(input)) || is_handed_on() && self.stem() == input.stem()
    }

    pub fn says_next(&self) -> bool {
        self.has(ONWARD) && !self.leads_elsewhere()
    }

    pub fn leads_elsewhere(&self) -> bool {
        self.has(ELSEWHERE)
    }

    /// Whether it names an opaque place in a list.
    pub fn is_cursor(&self) -> bool {
        let is_handle = self.has(HANDLE) && (self.has(PAGING) || self.has(ONWARD) || self.has(START));
        let is_last_key = self.has(&["last"])
            && self.has(HANDLE)
            && self.is_within(&[HANDLE, LISTING, &["last", "evaluated", "seen"]]);
        (self.has(CURSOR) || is_handle || is_last_key || self.has(&["last"]) && self.has(&["evaluated"]))
            && !self.leads_elsewhere()
    }

    /// Whether it speaks of the next part of a list, and not of the next run or payment.
    pub fn is_next_page(&self) -> bool {
        let others = &["offset", "skip", "params", "query", "range", "after", "position", "at"];
        self.says_next() && self.is_within(&[ONWARD, LISTING, CURSOR, HANDLE, LINK, NUMBER, START, others])
    }

    pub fn is_link(&self) -> bool {
        self.has(LINK)
    }

    pub fn is_about_paging(&self) -> bool {
        self.0.iter().any(|word| word.starts_with("pag") || word.starts_with("cursor"))
    }

    pub fn is_about_time(&self) -> bool {
        self.has(TIME) && !self.is_offset()
    }

    /// Whether it is known to mean something other than a place in a list.
    pub fn is_plain(&self) -> bool {
        self.has(PLAIN)
            || self.has(&["id", "state", "key", "token"]) && self.0.len() == 1
            || self.is_about_time()
            || self.leads_elsewhere()
    }

    pub fn is_page_number(&self) -> bool {
        self.has(&["page", "p", "pg"])
            && self.is_within(&[NUMBER, START, &["page", "p", "pg", "paging", "pagination", "current"]])
    }

    pub fn is_offset(&self) -> bool {
        let place = &["index", "at", "position", "pos", "row", "record", "result", "item"];
        let is_named = self.has(&["offset", "skip"]) || (self.has(START) || self.has(&["first"])) && self.has(place);
        is_named && self.is_within(&[LISTING, START, place, &["offset", "skip", "first", "count"]])
    }

    pub fn is_size(&self) -> bool {
        self.has(SIZE) && self.is_within(&[SIZE, LISTING, NUMBER])
    }

    /// Whether an input of this name may take an id or a position, though it is as often a filter.
    pub fn is_keyset(&self) -> bool {
        self.0 == ["first"]
            || (self.has(KEYSET) || self.has(START))
                && self.is_within(&[KEYSET, START, HANDLE, LISTING, &["ending", "than", "seen", "name"]])
    }

    pub fn is_start(&self) -> bool {
        self.is_within(&[START])
    }

    /// Whether it asks for what comes after a row, in words that a filter seldom has.
    pub fn is_past_a_row(&self) -> bool {
        self.has(&["after", "marker"]) || self.has(&["since", "last"]) && self.has(HANDLE)
    }

    /// Whether it asks for what comes before a row.
    pub fn is_backwards(&self) -> bool {
        self.has(&["before"])
    }

    /// Whether a number of this name counts the rows of the whole list.
    pub fn is_total(&self) -> bool {
        let counts = self.has(&["total", "count", "found", "num", "nb", "number", "matched", "hits", "matches"]);
        let is_bare_number = self.0.len() == 1 && self.has(NUMBER);
        counts
            && !is_bare_number
            && !self.has(&["page", "pages"])
            && self.is_within(&[COUNT, LISTING, &["value", "full", "overall"]])
    }

    /// The same, where it could not be a sum or the count of something else.
    pub fn is_clear_total(&self) -> bool {
        self.is_total() && self.0.len() > 1
    }

    /// Whether it asks a question, so that a 0 or a 1 under it is a flag and no number.
    pub fn is_question(&self) -> bool {
        self.has(&["is", "has", "of", "exists", "available", "reached"])
    }

    pub fn is_page_count(&self) -> bool {
        let counts = self.has(&["pages"]) || self.has(&["page"]) && self.has(&["total", "count", "last"]);
        counts
            && !self.has(&["is", "has"])
            && self.is_within(&[NUMBER, &["page", "pages", "paging", "pagination", "total", "count", "last", "max"]])
    }

    /// Whether a number of this name counts the rows that are still to come.
    pub fn is_remainder(&self) -> bool {
        self.has(&["remaining", "left"]) && self.is_within(&[MORE, COUNT, LISTING])
    }

    /// Whether it is a flag that no resource would have for another purpose.
    pub fn is_clear_flag(&self) -> bool {
        (self.has(MORE) || self.has(&["truncated"])) && self.is_within(&[MORE, CUT, LISTING])
    }

    /// What a flag of this name says by being on or off.
    pub fn as_flag(&self, is_on: bool) -> Option<Said> {
        let is_on = is_on != self.has(NEGATION);
        let is_strict = self.is_within(&[MORE, CUT, LAST, DONE, NEGATION, LISTING]);
        match is_on {
            _ if self.leads_elsewhere() || self.has(&["allow", "allowed", "enabled", "supports", "show"]) => None,
            true if self.has(MORE) || self.has(CUT) => Some(Said::More),
            _ if !is_strict => None,
            false if self.has(MORE) => Some(Said::End),
            false if self.has(CUT) => Some(Said::Whole),
            false if self.has(LAST) || self.has(DONE) => Some(Said::More),
            true if self.has(LAST) => Some(Said::End),
            true if self.has(DONE) => Some(Said::Whole),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn sorts(test: impl Fn(&Name) -> bool, yes: &str, no: &str) {
        let wrong = |names: &str, wanted| -> Vec<String> {
            names.split(' ').filter(|name| test(&Name::of(name)) != wanted).map(str::to_owned).collect()
        };
        assert_eq!((wrong(yes, true), wrong(no, false)), (vec![], vec![]));
    }

    #[test]
    fn more_is_read_widely_and_the_end_strictly() {
        let more = "hasmore moreAvailable IsTruncated exceededTransferLimit has_more_comments next_page_exists";
        sorts(|name| name.as_flag(true) == Some(Said::More), more, "ok has_previous allow_partial no_more");
        sorts(|name| name.as_flag(true) == Some(Said::End), "isLast end_of_stream no_more_data", "last_sync_ok done");
        sorts(|name| name.as_flag(false) == Some(Said::End), "has_more hasNextPage", "incomplete_results more_colours");
    }

    #[test]
    fn numbers_are_told_apart() {
        sorts(
            Name::is_total,
            "count totalElements @odata.count numFound nbHits",
            "total_pages number total_amount size",
        );
        sorts(Name::is_page_count, "totalpages nbPages last_page pageCount", "page per_page page_size");
        sorts(Name::is_offset, "$skip startAt page[offset] firstResult", "utc_offset $skiptoken start starts_at");
        sorts(Name::is_page_number, "page pageno page[number] current_page", "per_page page_token page_size");
        sorts(Name::is_size, "per_page maxResults $top page[size]", "max_id page min_size");
    }

    #[test]
    fn a_field_answers_to_the_input_that_takes_it_back() {
        let answers = |field: &str, input: &str| Name::of(field).answers(&Name::of(input));
        assert!(answers("nextPageToken", "pagetoken") && answers("LastEvaluatedKey", "ExclusiveStartKey"));
        assert!(!answers("last_page", "page") && !answers("end_time", "start_time") && !answers("next", "from"));
    }
}
