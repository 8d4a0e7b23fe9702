//! Results that are short enough for a model's context.

use serde_json::value::RawValue;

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
