//! A model's jq runs in a process of its own, where endless recursion or an endless loop cannot end the server.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::result::MAX_BYTES;
use crate::error::Result;
use crate::jq::{self, Program};
use crate::world::World;

/// The hidden word that runs `serve`.
pub const COMMAND: &str = "__filter";

/// The filter's outputs, one a line.
pub fn apply(code: &str, input: &Value) -> Result<String, String> {
    let run = || {
        let mut command = Command::new(std::env::current_exe()?);
        let mut child =
            command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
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
pub fn serve(world: &World) {
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);
    let Ok((code, input)) = world.stdin.read(|input| serde_json::from_reader::<_, (String, Value)>(input)) else {
        return;
    };
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        std::process::exit(1);
    });
    let lines = Program::compile(&code, &[]).and_then(|program| {
        let outputs = program.run(jq::from_json(&input), Vec::new()).take(MAX_BYTES);
        outputs.map(|output| Ok(jq::to_json(&output?)?.to_string())).collect::<Result<Vec<_>, String>>()
    });
    world.stdout.say(json!(lines.map(|lines| lines.join("\n"))));
}
