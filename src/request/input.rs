//! What a caller gives a command, the same from a command line, a batch line, MCP or a shortcut's step.

use std::borrow::Cow;

use serde_json::Value;

use crate::error::{Control, Error, Phrase, Result, phrase};
use crate::model::Source;
use crate::{files, json, text};

/// For a file that is parsed.
const MAX_PARSED_BYTES: u64 = 256 << 20;
/// For a pipe that is sent as it is, which is first kept on disk. A file has no limit.
pub const MAX_PIPED_UPLOAD: u64 = 2 << 30;

/// What a caller gives a command. Text is converted to the type that the description names.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Values given as text, by flag. They win over `params` and `data`.
    pub flags: Vec<GivenFlag>,
    /// Parameters by wire name, or a shortcut's flags.
    pub params: json::Object,
    /// The body.
    pub data: Data,
    /// Headers to add, by name and value.
    pub headers: Vec<(String, String)>,
    /// The body's media type, where the operation has several.
    pub content_type: Option<String>,
    /// Whether to send input that the description forbids.
    pub no_validate: bool,
    /// Whether text in `data` is converted to the type of its field too.
    pub converts_data: bool,
    /// Words that belong to no flag.
    pub strays: Vec<String>,
}

/// One value, given as text.
#[derive(Clone, Debug)]
pub struct GivenFlag {
    /// As typed, without its dashes.
    pub name: String,
    /// What came with the name.
    pub value: Typed,
}

/// How a flag's value was given.
#[derive(Clone, Debug)]
pub enum Typed {
    /// The name alone, which turns a switch on.
    Nothing,
    /// Text that certainly belongs to the name.
    Joined(String),
    /// Text that came after the name, which a switch does not take.
    Following(String),
    /// The path of a file that holds the value.
    File(String),
    /// A value that has its type already.
    Json(Value),
}

/// A request's body.
#[derive(Clone, Debug, Default)]
pub enum Data {
    /// There is none.
    #[default]
    None,
    /// JSON as text, or any text for a body that is not JSON.
    Text(String),
    /// A path, or `-` for standard input.
    File(String),
    /// Written in the operation's media type.
    Value(Value),
}

/// Opens a path, or `-`, for an upload or for reading. Each interface decides what may be opened.
/// It is told the most bytes that a pipe may bring.
pub type Opener<'a> = &'a dyn Fn(&str, u64) -> Result<Source>;

/// The `Opener` of the calls that ocli makes up itself.
pub fn no_files(_: &str, _: u64) -> Result<Source> {
    Err(Error::input("no file is read here"))
}

pub fn file_name(path: &str) -> String {
    let name = std::path::Path::new(path).file_name().filter(|_| path != "-");
    name.map_or_else(|| "stdin".to_owned(), |name| name.to_string_lossy().into_owned())
}

pub fn read(source: &Source) -> Result<Cow<'_, [u8]>> {
    match source {
        Source::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
        Source::File { path, .. } => files::read_input(path, MAX_PARSED_BYTES).map(Cow::Owned),
    }
}

fn unusable(path: &str, cause: &str) -> Error {
    Error::input(format!("cannot read {}: {cause}", if path == "-" { "standard input" } else { path }))
}

pub fn read_bytes(path: &str, open: Opener) -> Result<Vec<u8>> {
    read(&open(path, MAX_PARSED_BYTES)?).map(Cow::into_owned)
}

pub fn read_text(path: &str, open: Opener) -> Result<String> {
    text::decode(&read(&open(path, MAX_PARSED_BYTES)?)?).map(Cow::into_owned).map_err(|cause| unusable(path, cause))
}

/// The value of `--data` or `--params`: JSON, or a file of JSON or YAML.
pub fn read_structured(control: Control, data: &Data, open: Opener) -> Result<Option<Value>> {
    match data {
        Data::None => Ok(None),
        Data::Value(value) => Ok(Some(value.clone())),
        Data::Text(text) => json::parse(text)
            .map(Some)
            .map_err(|cause| Error::input(cause).within(control).suggest(how_to_give(control, text))),
        Data::File(path) => read_file(path, open).map(Some),
    }
}

/// What to do in place of a `text` that is not JSON.
fn how_to_give(control: Control, text: &str) -> Phrase {
    if json::looks_structured(text) && !text.contains('"') {
        let cause = "The shell seems to have removed the quotes, as PowerShell 5 does.";
        phrase!("{cause} Put the JSON in a file: ", control.set_to("@file.json"))
    } else if text.ends_with(".json") || text.ends_with("ml") {
        phrase!("A file's name needs an @ before it: ", control.set_to(format!("@{text}")))
    } else {
        let example = control.set_to(r#"{"key":"value"}"#);
        phrase!("Give JSON, @FILE for a JSON or YAML file, or - for standard input: ", example)
    }
}

/// The value in a file of JSON or YAML.
pub fn read_file(path: &str, open: Opener) -> Result<Value> {
    let source = open(path, MAX_PARSED_BYTES)?;
    let bytes = read(&source)?;
    let text = text::decode(&bytes).map_err(|cause| unusable(path, cause))?;
    let not_data = |what: &str| {
        let as_field = phrase!("To fill one field with it, use ", Control::FromFile.set_to("FLAG=PATH"));
        let hint = phrase!(as_field, ". To send it as it is, add ", Control::ContentType, ".");
        unusable(path, &format!("it is {what}, not JSON or YAML")).suggest(hint)
    };
    // YAML takes almost any text for a string or a map.
    if ["//", "/*"].iter().any(|comment| text.trim_start().starts_with(comment)) {
        return Err(
            unusable(path, "it starts with a comment, which JSON does not allow").suggest("Remove the comments.")
        );
    }
    if !json::looks_structured(&text) && [".csv", ".tsv"].iter().any(|ending| path.to_lowercase().ends_with(ending)) {
        return Err(not_data("a table of plain text"));
    }
    match json::parse_file(&bytes).map_err(|cause| unusable(path, &cause))? {
        Value::String(_) if json::parse(&text).is_err() => Err(not_data("plain text")),
        value => Ok(value),
    }
}
