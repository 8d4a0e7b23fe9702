//! The three tools, and their arguments.

use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub query: String,
    pub limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schema {
    pub name: Option<String>,
    pub field: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallArguments {
    pub command: String,
    pub params: Option<json::Object>,
    pub data: Option<Value>,
    pub jq: Option<String>,
    pub dry_run: Option<bool>,
    pub page_all: Option<bool>,
    pub page_limit: Option<u64>,
    pub idempotency_key: Option<String>,
    pub wait: Option<bool>,
    pub wait_until: Option<String>,
    /// Left out of the tool list, to keep it short. An error names each where it would help.
    pub if_not_exists: Option<bool>,
    pub no_validate: Option<bool>,
    pub page_bodies: Option<bool>,
    pub diff: Option<bool>,
    pub match_on: Option<Value>,
    pub edit_with: Option<String>,
    pub wait_fail: Option<String>,
    pub wait_timeout: Option<Value>,
}

pub fn all() -> Vec<Tool> {
    let tool = |name: &'static str, about: &'static str, required: &[&str], properties: Value| {
        let schema = json!({"type": "object", "properties": properties, "required": required});
        Tool::new(name, about, Arc::new(schema.as_object().cloned().unwrap_or_default()))
            .with_annotations(ToolAnnotations::new().read_only(name != "call"))
    };
    let (text, switch) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let about = |kind: &str, about: &str| json!({"type": kind, "description": about});
    vec![
        tool(
            "search",
            "Find API commands by plain words. Start here.",
            &["query"],
            json!({"query": text, "api": text}),
        ),
        tool(
            "schema",
            "What a command takes and returns, or a group's commands.",
            &[],
            json!({"name": text, "api": text, "field": about("string", "Open a nested field, e.g. response.user")}),
        ),
        tool(
            "call",
            "Run a command. An error says what to do next.",
            &["command"],
            json!({
                "command": about("string", "A name from search, or \"METHOD /path\""),
                "api": text,
                "params": about("object", "Parameters by name, or a +shortcut's flags"),
                "data": {"description": "The request body"},
                "jq": about("string", "Filter for the result"),
                "dry_run": switch,
                "page_all": switch,
                "wait": about("boolean", "Follow the job that it starts"),
                "wait_until": about("string", "Repeat a read until this jq is true"),
                "idempotency_key": about("string", "Makes a write safe to repeat"),
            }),
        ),
    ]
}
