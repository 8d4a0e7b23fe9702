//! Results and errors as a model reads them: short enough for its context, and with no advice about flags.

use serde_json::value::RawValue;

use crate::error::{Error, Kind};
use crate::model::Notice;
use crate::output::report;

pub const MAX_BYTES: usize = 24 << 10;

/// A text, or where it is too long its start and a note. Of a list, the start is a list of whole items.
pub fn bounded(text: String) -> String {
    if text.len() <= MAX_BYTES {
        return text;
    }
    let advice = "Narrow it with jq, such as map({id, name}), or ask for a smaller page.";
    let items: Vec<&RawValue> = serde_json::from_str(&text).unwrap_or_default();
    let mut size = 1;
    let fits = |item: &&str| {
        size += item.len() + 1;
        size <= MAX_BYTES
    };
    let kept: Vec<&str> = items.iter().map(|item| item.get()).take_while(fits).collect();
    if !kept.is_empty() {
        return format!("[{}]\n[Cut: {} of {} items. {advice}]", kept.join(","), kept.len(), items.len());
    }
    format!("{}\n[Cut: {MAX_BYTES} of {} bytes. {advice}]", crate::text::head(&text, MAX_BYTES), text.len())
}

/// Advice about flags, as advice about the arguments of `call`.
fn without_flags(advice: &str) -> String {
    const SPELLINGS: [(&str, &str); 6] = [
        ("add --page-all", "set page_all"),
        ("add --if-not-exists", "set if_not_exists"),
        ("--page-all", "page_all"),
        ("--no-validate", "no_validate"),
        ("save it with --output", "use the ocli command line"),
        ("ocli search WORDS", "the search tool"),
    ];
    SPELLINGS.iter().fold(advice.to_owned(), |advice, (flag, argument)| advice.replace(flag, argument))
}

pub fn notice(notice: &Notice) -> String {
    report::notice_json(&Notice::new(notice.kind, without_flags(&notice.message)), None).to_string()
}

pub fn error(error: Error) -> String {
    let mut error = error.spelled_out().or_suggest("The schema tool shows what the command takes.");
    let words = shlex::split(&error.suggestion).unwrap_or_default();
    error.suggestion = match (error.kind, &words.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
        (Kind::ConfirmationRequired, _) => {
            "Destructive calls work only where a person has started this server with --yes.".to_owned()
        }
        (_, ["ocli", tool @ ("schema" | "search"), argument, ..]) => format!("Call the {tool} tool with {argument:?}."),
        _ => without_flags(&error.suggestion),
    };
    if error.status.is_none() {
        error.message = without_flags(&error.message);
    }
    error.to_json().to_string()
}
