//! The names by which APIs page: in a request's inputs, and in a reply's fields and headers.
//! Every name here is in lower case, without punctuation.

use serde_json::Value;

pub const CURSOR_INPUTS: &[&str] = &[
    "pagetoken",
    "cursor",
    "nexttoken",
    "nextpagetoken",
    "continuationtoken",
    "continue",
    "pagecursor",
    "nextcursor",
    "startcursor",
    "paginationtoken",
    "marker",
    "skiptoken",
    "pageafter",
    "after",
    "startingafter",
    "bookmark",
    "continuation",
    "next",
    "nextpage",
    "page",
    "offset",
];
pub const CURSOR_FIELDS: &[&str] = &[
    "nextpagetoken",
    "nextcursor",
    "nexttoken",
    "nextcontinuationtoken",
    "nextmarker",
    "nextpagecursor",
    "nextpageoffset",
    "nextoffset",
    "continuationtoken",
    "continue",
    "continuation",
    "endcursor",
    "aftercursor",
    "nextpage",
    "next",
    "paginationtoken",
    "pagetoken",
    "cursor",
    "after",
    "bookmark",
    "marker",
];
pub const URL_FIELDS: &[&str] = &[
    "next",
    "nexturl",
    "nexturi",
    "nextlink",
    "odatanextlink",
    "nextpage",
    "nextpageurl",
    "nextpageuri",
    "nextpagelink",
    "nexthref",
    "nextrecordsurl",
];
pub const MORE_FIELDS: &[&str] = &[
    "hasmore",
    "hasnext",
    "hasnextpage",
    "more",
    "hasmoreresults",
    "moreresults",
    "hasmorepages",
    "moreitemsincollection",
    "istruncated",
];
pub const LAST_FIELDS: &[&str] = &["islast", "islastpage", "last", "lastpage"];
pub const TOTAL_FIELDS: &[&str] = &[
    "totalcount",
    "total",
    "totalitems",
    "totalresults",
    "totalentries",
    "totalelements",
    "totalrecords",
    "totalsize",
    "odatacount",
];
pub const PAGE_COUNT_FIELDS: &[&str] = &["totalpages", "pagecount", "lastpage", "numpages", "pages"];
pub const LAST_ID_INPUTS: &[&str] = &["startingafter", "after", "afterid", "startafter", "sinceid"];
pub const FIRST_ID_INPUTS: &[&str] = &["endingbefore", "before", "beforeid"];
pub const PAGE_INPUTS: &[&str] = &["page", "pagenumber", "pageno", "pagenum", "pageindex", "currentpage"];
/// Names that mean an offset wherever they stand, so that a reply's field of such a name is one too.
pub const ECHOED_OFFSETS: &[&str] = &["offset", "skip", "startat", "startindex"];
/// As inputs, these are offsets even where the description calls them text.
pub const CLEAR_OFFSET_INPUTS: &[&str] = &["offset", "skip", "startat", "startindex", "pageoffset"];
/// These are as often times.
pub const VAGUE_OFFSET_INPUTS: &[&str] = &["start", "from"];
/// Each of these alone shows that a call pages.
pub const CLEAR_SIZE_INPUTS: &[&str] = &["perpage", "pagesize", "limit", "maxresults", "pagelimit", "maxitems", "top"];
pub const VAGUE_SIZE_INPUTS: &[&str] = &["count", "size", "first", "rows"];

pub fn offset_inputs() -> Vec<&'static str> {
    [CLEAR_OFFSET_INPUTS, VAGUE_OFFSET_INPUTS].concat()
}

pub fn size_inputs() -> Vec<&'static str> {
    [CLEAR_SIZE_INPUTS, VAGUE_SIZE_INPUTS].concat()
}

pub fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}
