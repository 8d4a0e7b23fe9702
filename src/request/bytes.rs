//! Fields with `format: byte`, which travel as base64.

use base64::Engine;
use base64::alphabet;
use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::model::schema::View;
use crate::text;

pub fn is_bytes(view: &View) -> bool {
    view.text("format") == "byte"
}

pub fn encode(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

/// The base64 for a value that is marked `text:` or `base64:`.
pub fn marked(typed: &str) -> Option<String> {
    typed.strip_prefix("text:").map(|text| encode(text.as_bytes())).or(typed.strip_prefix("base64:").map(str::to_owned))
}

/// The same for any value. A bare one is base64, unless it is likelier to be text.
pub fn read(typed: &str) -> Result<String, String> {
    if let Some(encoded) = marked(typed) {
        return Ok(encoded);
    }
    let lenient = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let compact: String = typed.lines().collect();
    let decoded = [alphabet::STANDARD, alphabet::URL_SAFE]
        .iter()
        .find_map(|letters| GeneralPurpose::new(letters, lenient).decode(&compact).ok());
    let is_word = typed.len() < 40 && typed.chars().skip(1).all(|letter| !letter.is_uppercase() && letter != '=');
    let is_text = |bytes: &[u8]| {
        std::str::from_utf8(bytes).is_ok_and(|text| text.is_ascii() && !text.contains(text::is_unprintable))
    };
    let cause = match decoded {
        Some(bytes) if !is_word || is_text(&bytes) => return Ok(typed.to_owned()),
        Some(_) => "reads as a plain word",
        None => "is not base64",
    };
    let shown = text::shorten(typed, 40);
    let [as_text, as_it_is] = ["text", "base64"].map(|mark| text::quote(&format!("{mark}:{shown}")).into_owned());
    Err(format!("it takes bytes, and {shown:?} {cause}; write {as_text} for that text, or {as_it_is} to pass it on"))
}
