//! The MCP server: three tools, whatever the size of the APIs, on the same pipeline and policy.

mod result;
mod spelling;
mod tools;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use crate::command::describe::{Describer, Usage};
use crate::command::{Selection, discover};
use crate::config::Home;
use crate::engine::{Cancellation, Collector, Controls, Data, Engine, Input, Key, Mode, Order, PageLimits, Wait};
use crate::error::{Again, Control, Error, Result, phrase};
use crate::jq::{self, apart::Worker};
use crate::json;
use spelling::Arguments;
use tools::{CallArguments, Schema, Search};

#[derive(Clone)]
struct Server {
    selection: Selection,
    allows_destructive: bool,
    /// A schema is the same here as on the command line.
    usage: &'static dyn Usage,
}

impl Server {
    fn answer(&self, tool: &str, mut arguments: json::Object, collector: Collector) -> Result<Vec<String>> {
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
                .and_then(|Schema { name, field }| {
                    Describer { selection: &selection, usage: self.usage }
                        .schema(&name.unwrap_or_default(), field.as_deref())
                })
                .map(|schema| vec![schema.to_string()]),
            "call" => self.call(selection, read(arguments)?, collector),
            _ => {
                Err(Error::usage(format!("there is no tool {tool:?}"))
                    .suggest("The tools are search, schema and call."))
            }
        }
    }

    fn call(&self, mut selection: Selection, given: CallArguments, collector: Collector) -> Result<Vec<String>> {
        if given.dry_run == Some(true) {
            selection.settings.mode = if given.diff == Some(true) { Mode::Diff } else { Mode::DryRun };
        } else if given.diff == Some(true) {
            return Err(Error::usage(phrase!(Control::Diff, " is for dry runs")).suggest(Again::with(Control::DryRun)));
        }
        let compiles = |code: &String| jq::Filter::compile(code, None).map(drop);
        given.jq.iter().try_for_each(compiles).map_err(|cause| Error::usage(cause).within(Control::Jq))?;
        let command = selection.find(&given.command)?.into();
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
            no_validate: given.no_validate == Some(true),
            converts_data: true,
            ..Input::default()
        };
        let controls = Controls {
            known_id: None,
            key: given.idempotency_key.filter(|key| !key.is_empty()).map(|given| Key { given, part: None }),
            confirmed: self.allows_destructive,
            all_pages: given.page_all == Some(true) || given.page_bodies == Some(true) || given.page_limit.is_some(),
            pages: PageLimits {
                pages: given.page_limit,
                gives_bodies: given.page_bodies == Some(true),
                ..PageLimits::default()
            },
            if_not_exists: given.if_not_exists == Some(true),
            match_on: given.match_on.as_ref().map(json::strings).unwrap_or_default(),
            edit_with: given.edit_with,
            wait: Wait::of_json(given.wait, given.wait_until, given.wait_fail, given.wait_timeout)?,
        };
        let order = Order { command, input, controls, settings: selection.settings.clone() };
        let engine = Engine::at(selection.home);
        let outcome = collector.collect(|observer| engine.run(&order, observer))?;
        if order.settings.mode.is_dry() {
            return Ok(vec![outcome.value.to_string()]);
        }
        let mut blocks = match given.jq.as_deref().map(|code| filtered(code, &outcome.value)) {
            None => vec![outcome.value.to_string()],
            Some(Ok(lines)) => vec![lines],
            // The call was made, so an error here would invite a repeat.
            Some(Err(cause)) => vec![
                outcome.value.to_string(),
                format!("The call succeeded. Its jq failed ({cause}), so this is the whole result."),
            ],
        };
        blocks.extend(
            outcome.notice.map(|notice| notice.to_json(&Arguments, &self.selection.home.world.redactor).to_string()),
        );
        Ok(blocks)
    }
}

/// A filter's outputs, one a line. It runs apart, where an endless loop cannot end the server.
fn filtered(code: &str, input: &Value) -> Result<String, String> {
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);
    let mut worker = Worker::start(code, Some(PATIENCE))?;
    let outputs = worker.run(&jq::from_json(input)).take(result::MAX_BYTES);
    Ok(outputs.map(|output| Ok(jq::to_json(&output?)?.to_string())).collect::<Result<Vec<_>, String>>()?.join("\n"))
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
        Ok(ListToolsResult::with_all_items(tools::all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let server = self.clone();
        let (token, peer, runtime) =
            (context.meta.get_progress_token(), context.peer, tokio::runtime::Handle::current());
        let (redactor, mut looks) = (self.selection.home.world.redactor.clone(), 0.0);
        let report = move |state: &str, waited: std::time::Duration| {
            let Some(token) = token.clone() else { return };
            looks += 1.0;
            let message = format!("waiting, {} s: {}", waited.as_secs(), redactor.redact(state));
            // A client that has gone cancels the call too.
            let _ = runtime
                .block_on(peer.notify_progress(ProgressNotificationParam::new(token, looks).with_message(message)));
        };
        let cancellation = Cancellation::when(move || context.ct.is_cancelled());
        let collector = Collector::heeding_signals().until(cancellation).reporting(report);
        let answered = tokio::task::spawn_blocking(move || {
            server.answer(&request.name, request.arguments.unwrap_or_default(), collector)
        })
        .await;
        let result = match answered.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))? {
            Ok(blocks) => {
                CallToolResult::success(blocks.into_iter().map(result::bounded).map(ContentBlock::text).collect())
            }
            Err(error) => {
                let report = error.to_json(&Arguments, &self.selection.home.world.redactor);
                CallToolResult::error(vec![ContentBlock::text(report.to_string())])
            }
        };
        Ok(result.into())
    }
}

/// Serves on standard input and output until the client goes.
pub fn serve(selection: Selection, allows_destructive: bool, usage: &'static dyn Usage) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::failed(format!("the MCP session failed: {cause}"))
            .suggest("Start `ocli mcp` from an MCP client, over stdio.")
    };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|cause| failed(&cause))?;
    let served = runtime.block_on(async {
        let service = Server { selection, allows_destructive, usage }
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|cause| failed(&cause))?;
        service.waiting().await.map(drop).map_err(|cause| failed(&cause))
    });
    // A thread may still be waiting on standard input.
    runtime.shutdown_background();
    served
}
