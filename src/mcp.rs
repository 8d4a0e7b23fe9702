//! The MCP server: three tools, whatever the size of the APIs, on the same pipeline and policy.

use std::process::{Command, Stdio};
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::command::{Job, Selection, discover};
use crate::config::Home;
use crate::error::{Error, Kind, Result};
use crate::jq::{self, Program};
use crate::model::{Controls, Key, NoticeKind, PageLimits};
use crate::output::report;
use crate::pipeline::{self, Mode, Session};
use crate::request::{Data, Input};
use crate::world::World;
use crate::{batch, json};

const MAX_RESULT_BYTES: usize = 24 << 10;

#[derive(Clone)]
struct Server {
    selection: Selection,
    allows_destructive: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    query: String,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Schema {
    name: Option<String>,
    field: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CallArguments {
    command: String,
    params: Option<json::Object>,
    data: Option<Value>,
    jq: Option<String>,
    dry_run: Option<bool>,
    page_all: Option<bool>,
    page_limit: Option<u64>,
    idempotency_key: Option<String>,
}

fn tools() -> Vec<Tool> {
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
                "idempotency_key": about("string", "Makes a write safe to repeat"),
            }),
        ),
    ]
}

/// The text of a result, cut where it would flood a model's context.
fn bounded(mut text: String) -> String {
    if text.len() <= MAX_RESULT_BYTES {
        return text;
    }
    let whole = text.len();
    text.truncate((0..=MAX_RESULT_BYTES).rev().find(|end| text.is_char_boundary(*end)).unwrap_or(0));
    format!(
        "{text}\n[Cut: {MAX_RESULT_BYTES} of {whole} bytes. Narrow it with jq, such as map({{id, name}}), or ask for a smaller page.]"
    )
}

impl Server {
    fn answer(&self, tool: &str, mut arguments: json::Object) -> Result<Vec<String>> {
        fn read<T: serde::de::DeserializeOwned>(arguments: json::Object) -> Result<T> {
            serde_json::from_value(arguments.into())
                .map_err(|cause| Error::usage(cause.to_string()).suggest("See the tool's input schema."))
        }
        // Read afresh, so that a policy set while the server runs binds its next call.
        let mut selection =
            Selection { home: Home::open(Arc::clone(&self.selection.home.world))?, ..self.selection.clone() };
        if let Some(api) = arguments.shift_remove("api").as_ref().and_then(Value::as_str).filter(|api| !api.is_empty())
        {
            (selection.api, selection.spec) = (Some(api.to_owned()), None);
        }
        match tool {
            "search" => read(arguments)
                .and_then(|Search { query, limit }| discover::search(&selection, &query, false, limit.unwrap_or(5)))
                .map(|hits| vec![hits.to_string()]),
            "schema" => read(arguments)
                .and_then(|Schema { name, field }| selection.schema(&name.unwrap_or_default(), field.as_deref()))
                .map(|schema| vec![schema.to_string()]),
            "call" => self.call(selection, read(arguments)?),
            _ => {
                Err(Error::usage(format!("there is no tool {tool:?}"))
                    .suggest("The tools are search, schema and call."))
            }
        }
    }

    fn call(&self, mut selection: Selection, given: CallArguments) -> Result<Vec<String>> {
        if given.dry_run == Some(true) {
            selection.settings.mode = Mode::DryRun;
        }
        given
            .jq
            .iter()
            .try_for_each(|code| Program::compile(code, &[]).map(drop))
            .map_err(|cause| Error::usage(cause).within("jq"))?;
        let (api, command) = selection.find(&given.command)?;
        let session = Session::new(&selection.home, api, selection.settings.clone())?;
        // Some clients can send an untyped argument only as text.
        let parsed = |data: Value| {
            data.as_str()
                .filter(|text| json::looks_structured(text))
                .and_then(|text| json::parse(text).ok())
                .unwrap_or(data)
        };
        let input = Input {
            params: given.params.unwrap_or_default(),
            data: given.data.map_or(Data::None, |data| Data::Value(parsed(data))),
            headers: selection.headers.clone(),
            ..Input::default()
        };
        let controls = Controls {
            key: given.idempotency_key.filter(|key| !key.is_empty()).map(|given| Key { given, part: None }),
            confirmed: self.allows_destructive,
            all_pages: given.page_all == Some(true) || given.page_limit.is_some(),
            pages: PageLimits { pages: given.page_limit, ..PageLimits::default() },
            ..Controls::default()
        };
        let no_files = |_: &str| {
            Err(Error::input("this server has no access to local files")
                .suggest("Upload files with the ocli command line."))
        };
        let job = Job::bind(&session, &command, &input, &controls, &no_files)?;
        if session.settings.mode.is_dry() {
            return Ok(vec![pipeline::dry_run_report(&job.preview(&session)?).to_string()]);
        }
        let outcome = job.collect(&session)?;
        let mut blocks = match given.jq.as_deref().map(|code| filter_apart(code, &outcome.value)) {
            None => vec![outcome.value.to_string()],
            Some(Ok(lines)) => vec![lines],
            // The call was made, so an error here would invite a repeat.
            Some(Err(cause)) => vec![
                outcome.value.to_string(),
                format!("The call succeeded. Its jq failed ({cause}), so this is the whole result."),
            ],
        };
        blocks.extend(outcome.notice.map(|mut notice| {
            if notice.kind == NoticeKind::MorePages {
                notice.message = notice.message.replace("add --page-all", "set page_all");
            }
            report::notice_json(&notice, None).to_string()
        }));
        Ok(blocks)
    }
}

/// The hidden word that runs `filter`.
pub const FILTER_COMMAND: &str = "__filter";

/// Runs a model's jq in a process of its own, where endless recursion or an endless loop cannot end the server.
fn filter_apart(code: &str, input: &Value) -> Result<String, String> {
    let run = || {
        let mut command = Command::new(std::env::current_exe()?);
        let mut child =
            command.arg(FILTER_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        child
            .stdin
            .take()
            .map(|stdin| serde_json::to_writer(std::io::BufWriter::new(stdin), &(code, input)))
            .transpose()?;
        child.wait_with_output()
    };
    let output = run().map_err(|cause| cause.to_string())?;
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| Err("it ran too long or too deep".to_owned()))
}

/// Reads `[code, input]` on standard input, and prints the outputs or the fault.
pub fn filter(world: &World) {
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);
    let Ok((code, input)) = serde_json::from_reader::<_, (String, Value)>(std::io::stdin().lock()) else { return };
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        std::process::exit(1);
    });
    let lines = Program::compile(&code, &[]).and_then(|program| {
        let outputs = program.run(jq::from_json(&input), Vec::new()).take(MAX_RESULT_BYTES);
        outputs.map(|output| Ok(jq::to_json(&output?)?.to_string())).collect::<Result<Vec<_>, String>>()
    });
    world.stdout.say(json!(lines.map(|lines| lines.join("\n"))));
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ocli", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let server = self.clone();
        let answered =
            tokio::task::spawn_blocking(move || server.answer(&request.name, request.arguments.unwrap_or_default()))
                .await;
        let result = match answered.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))? {
            Ok(blocks) => CallToolResult::success(blocks.into_iter().map(bounded).map(ContentBlock::text).collect()),
            Err(error) => {
                let error = match error.kind {
                    Kind::ConfirmationRequired => {
                        error.suggest("Destructive calls work only where a person has started this server with --yes.")
                    }
                    _ => batch::spelled_out(error).or_suggest("The schema tool shows what the command takes."),
                };
                CallToolResult::error(vec![ContentBlock::text(error.to_json().to_string())])
            }
        };
        Ok(result.into())
    }
}

/// Serves on standard input and output until the client goes.
pub fn serve(mut selection: Selection, allows_destructive: bool) -> Result<()> {
    (selection.settings.may_ask, selection.settings.shows_progress) = (false, false);
    let failed = |cause: &dyn std::fmt::Display| {
        Error::failed(format!("the MCP session failed: {cause}"))
            .suggest("Start `ocli mcp` from an MCP client, over stdio.")
    };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|cause| failed(&cause))?;
    let served = runtime.block_on(async {
        let service = Server { selection, allows_destructive }
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|cause| failed(&cause))?;
        service.waiting().await.map(drop).map_err(|cause| failed(&cause))
    });
    // A thread may still be waiting on standard input.
    runtime.shutdown_background();
    served
}
