//! An API on a recording server, and the small descriptions that most tests need.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Ocli, Received, Run, Server, description};

pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data";

/// The default API `t`, whose base URL is `server`.
pub struct Api {
    pub ocli: Ocli,
    pub server: Server,
}

impl Api {
    pub fn new(document: &Value) -> Self {
        Self::on(Server::ok(), document)
    }

    pub fn on(server: Server, document: &Value) -> Self {
        Self { ocli: Ocli::with_api(document, &server), server }
    }

    pub fn with_paths(paths: Value) -> Self {
        Self::new(&description(paths))
    }

    /// `things list`, with these parameters.
    pub fn with_parameters(parameters: Value) -> Self {
        Self::with_paths(json!({"/things": {"get": {"parameters": parameters}}}))
    }

    /// `things create`, with a body of these media types.
    pub fn with_content(content: Value) -> Self {
        Self::with_paths(json!({"/things": {"post": {"requestBody": {"content": content}}}}))
    }

    /// `things create`, with a JSON body of these fields.
    pub fn with_fields(properties: Value) -> Self {
        Self::with_schemas("3.1.0", json!({"Thing": {"type": "object", "properties": properties}}))
    }

    /// `things create`, whose JSON body is the schema `Thing`.
    pub fn with_schemas(version: &str, schemas: Value) -> Self {
        let mut document = description(json!({"/things": {"post": {"requestBody": json_body(schema("Thing"))}}}));
        document["openapi"] = version.into();
        document["components"] = json!({"schemas": schemas});
        Self::new(&document)
    }

    /// Writes the files, and registers what `arguments` name.
    pub fn from_files(files: &[(&str, &str)], arguments: &str) -> Self {
        let api = Self { ocli: Ocli::new(), server: Server::ok() };
        for (name, content) in files {
            api.ocli.write(name, content);
        }
        api.run(&format!("spec add t {arguments} --base-url {}", api.server.url())).ok();
        api.run("spec use t").ok();
        api
    }

    pub fn from_yaml(text: &str) -> Self {
        Self::from_files(&[("t.yaml", text)], "t.yaml")
    }

    pub fn run(&self, line: &str) -> Run {
        self.ocli.run(line)
    }

    /// The one request of a line that must succeed.
    #[track_caller]
    pub fn sends(&self, line: &str) -> Received {
        self.run(line).ok();
        self.server.take_one()
    }

    /// The error of a line that must exit 2, mention `text` and send nothing.
    #[track_caller]
    pub fn refuses(&self, line: &str, text: &str) -> Value {
        let error = self.run(line).fails(2, text);
        assert!(self.server.received().is_empty(), "ocli {line} sent {:?}", self.server.received());
        error
    }

    /// Registers a new version of the description, and gives the report.
    #[track_caller]
    pub fn update(&self, document: &Value) -> Value {
        self.ocli.write("t.json", document.to_string());
        self.run("spec update t --yes").exits(0).json()
    }

    /// The name of each command, by `METHOD /path`.
    pub fn names(&self) -> BTreeMap<String, String> {
        names(&self.run("schema --all").ok().json())
    }

    /// A command's flags, without their dashes.
    pub fn flags(&self, name: &str) -> Vec<String> {
        let schema = self.run(&format!("schema {name}")).ok().json();
        items(&schema["parameters"]).iter().map(|flag| text(&flag["flag"]).trim_start_matches('-').to_owned()).collect()
    }

    /// The `spec check` finding at or under a JSON pointer.
    #[track_caller]
    pub fn finding(&self, pointer: &str) -> Value {
        let all = self.run("spec check t").ok().json();
        let found = items(&all).iter().find(|finding| text(&finding["pointer"]).starts_with(pointer));
        found.unwrap_or_else(|| panic!("nothing at {pointer} in {all}")).clone()
    }
}

pub fn names(listing: &Value) -> BTreeMap<String, String> {
    let key = |entry: &Value| format!("{} {}", text(&entry["method"]), text(&entry["path"]));
    items(listing)
        .iter()
        .filter(|entry| entry["tier"] == 2)
        .map(|entry| (key(entry), text(&entry["name"]).to_owned()))
        .collect()
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap().into_owned()
}

/// A description whose one command is `things list`.
pub fn things() -> Value {
    description(json!({"/things": {"get": {}}}))
}

pub fn parameter(name: &str, place: &str, kind: &str) -> Value {
    json!({"name": name, "in": place, "schema": {"type": kind}})
}

pub fn schema(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

pub fn json_body(schema: Value) -> Value {
    json!({"content": {"application/json": {"schema": schema}}})
}

#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub file_name: Option<String>,
    pub media_type: Option<String>,
    pub bytes: Vec<u8>,
}

/// The parts of a multipart request.
#[track_caller]
pub fn parts(request: &Received) -> Vec<Part> {
    let (_, boundary) = request.header("content-type").unwrap().split_once("boundary=").unwrap();
    // One character a byte, so that text methods can split binary content.
    let body: String = b"\r\n".iter().chain(&request.body).copied().map(char::from).collect();
    let bytes = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let part = |(head, content): (&str, &str)| {
        let head = String::from_utf8(bytes(head)).unwrap();
        let between = |start: &str, end: char| Some(head.split_once(start)?.1.split(end).next()?.to_owned());
        Part {
            name: between(" name=\"", '"').unwrap(),
            file_name: between("filename=\"", '"'),
            media_type: between("Content-Type: ", '\r'),
            bytes: bytes(content),
        }
    };
    body.split(&format!("\r\n--{boundary}")).filter_map(|piece| piece.split_once("\r\n\r\n")).map(part).collect()
}
