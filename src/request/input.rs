//! What a caller gives a command, the same from a command line, a batch line, MCP or a shortcut's step.

use std::borrow::Cow;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::Source;
use crate::{files, json, text};

/// For a file that is parsed. Files that are sent as they are have no limit.
const MAX_PARSED_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub flags: Vec<GivenFlag>,
    /// Parameters by wire name.
    pub params: json::Object,
    pub data: Data,
    pub headers: Vec<(String, String)>,
    pub content_type: Option<String>,
    pub no_validate: bool,
    /// Words that belong to no flag.
    pub strays: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct GivenFlag {
    /// As typed, without its dashes.
    pub name: String,
    pub value: Typed,
}

#[derive(Clone, Debug)]
pub enum Typed {
    Nothing,
    /// `--flag=value`.
    Joined(String),
    /// `--flag value`.
    Following(String),
    /// `--from-file flag=PATH`.
    File(String),
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    None,
    Text(String),
    /// A path, or `-`.
    File(String),
    Value(Value),
}

/// Opens a path, or `-`, for an upload or for reading. Each interface decides what may be opened.
pub type Opener<'a> = &'a dyn Fn(&str) -> Result<Source>;

pub fn file_name(path: &str) -> String {
    let name = std::path::Path::new(path).file_name().filter(|_| path != "-");
    name.map_or_else(|| "stdin".to_owned(), |name| name.to_string_lossy().into_owned())
}

fn read(source: &Source) -> Result<Cow<'_, [u8]>> {
    match source {
        Source::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
        Source::File { path, .. } => files::read_input(path, MAX_PARSED_BYTES).map(Cow::Owned),
    }
}

fn unusable(path: &str, cause: &str) -> Error {
    Error::input(format!("cannot read {}: {cause}", if path == "-" { "standard input" } else { path }))
}

pub fn read_text(path: &str, open: Opener) -> Result<String> {
    text::decode(&read(&open(path)?)?).map(Cow::into_owned).map_err(|cause| unusable(path, cause))
}

/// The value of `--data` or `--params`: JSON, or a file of JSON or YAML.
pub fn read_structured(flag: &str, data: &Data, open: Opener) -> Result<Option<Value>> {
    match data {
        Data::None => Ok(None),
        Data::Value(value) => Ok(Some(value.clone())),
        Data::Text(text) => json::parse(text)
            .map(Some)
            .map_err(|cause| Error::input(cause).within(flag).suggest(how_to_give(flag, text))),
        Data::File(path) => read_file(path, open).map(Some),
    }
}

/// What to do in place of a `text` that is not JSON.
fn how_to_give(flag: &str, text: &str) -> String {
    if json::looks_structured(text) && !text.contains('"') {
        let cause = "The shell seems to have removed the quotes, as PowerShell 5 does.";
        format!("{cause} Put the JSON in a file: {flag} @file.json")
    } else if text.ends_with(".json") || text.ends_with("ml") {
        format!("A file's name needs an @ before it: {flag} {}", text::quote(&format!("@{text}")))
    } else {
        format!(r#"Give JSON, @FILE for a JSON or YAML file, or - for standard input: {flag} '{{"key":"value"}}'"#)
    }
}

/// The value in a file of JSON or YAML.
pub fn read_file(path: &str, open: Opener) -> Result<Value> {
    const HINT: &str = "To fill one field with it, use --from-file FLAG=PATH. To send it as it is, add --content-type.";
    let source = open(path)?;
    let bytes = read(&source)?;
    match json::parse_file(&bytes).map_err(|cause| unusable(path, &cause))? {
        // Any prose is a YAML string.
        Value::String(_) if !bytes.contains(&b'"') => {
            Err(unusable(path, "it is plain text, not JSON or YAML").suggest(HINT))
        }
        value => Ok(value),
    }
}
