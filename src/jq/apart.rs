//! A filter that could recurse or grow without end runs in a process of its own, whose death is then only an error.
//!
//! That process reads its orders and then each input as a line of JSON. It answers the orders, and each input,
//! with lines that start with `=` for an output, and one last line: `!` and a fault, or `.`.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::{Program, Val};
use crate::parallel;
use crate::world::World;

/// The hidden word that runs `serve`.
pub const COMMAND: &str = "__filter";

const DIED: &str = "it ran too deep, too long or out of memory";

/// Whether a filter's work is bounded by its own length and its input's size.
pub fn is_bounded(code: &str) -> bool {
    const LONGEST: usize = 400;
    const LOOPS: [&str; 10] =
        ["def", "reduce", "foreach", "range", "repeat", "while", "until", "recurse", "combinations", "fromjson"];
    let mut words = code.split(|letter: char| !letter.is_alphanumeric() && !"_.$".contains(letter));
    code.len() <= LONGEST && !words.any(|word| LOOPS.contains(&word))
}

pub struct Worker {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    /// Compiles the filter. With `patience`, the process lives no longer than that.
    pub fn start(code: &str, patience: Option<Duration>) -> Result<Self, String> {
        let spawn = || {
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        };
        let mut child = spawn().map_err(|cause| format!("cannot start its process: {cause}"))?;
        let answers = BufReader::new(child.stdout.take().ok_or(DIED)?);
        let mut worker = Self { child, answers };
        worker.ask(json!([code, patience]).to_string().into_bytes()).try_for_each(|answer| answer.map(drop))?;
        Ok(worker)
    }

    /// The outputs must be read to their end before the next input is given.
    pub fn run(&mut self, input: &Val) -> impl Iterator<Item = Result<Val, String>> + use<'_> {
        let mut json = Vec::new();
        super::write(input, &mut json);
        self.ask(json)
    }

    fn ask(&mut self, mut line: Vec<u8>) -> impl Iterator<Item = Result<Val, String>> {
        line.push(b'\n');
        // A process that cannot be written to gives no answer either.
        let _ = self.child.stdin.as_mut().map(|stdin| stdin.write_all(&line));
        let mut has_ended = false;
        std::iter::from_fn(move || {
            line.clear();
            let _ = (!has_ended).then(|| self.answers.read_until(b'\n', &mut line))?;
            has_ended = line.first() != Some(&b'=');
            match line.strip_suffix(b"\n").and_then(<[u8]>::split_first) {
                Some((b'=', json)) => Some(super::parse(json)),
                Some((b'!', fault)) => Some(Err(serde_json::from_slice(fault).unwrap_or_default())),
                Some(_) => None,
                None => Some(Err(DIED.to_owned())),
            }
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Answers<'a>(&'a World);

impl Write for Answers<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.stdout.write(bytes).map(|()| bytes.len()).map_err(|_| std::io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The other end of a `Worker`.
pub fn serve(world: &World) {
    limit_memory();
    let (sender, lines) = std::sync::mpsc::channel();
    let lines = std::sync::Mutex::new(lines);
    std::thread::scope(|scope| {
        scope.spawn(|| parallel::with_large_stack(|| answer(world, &mut parallel::lock(&lines).iter())));
        world.stdin.read(|input| input.split(b'\n').map_while(Result::ok).for_each(|line| drop(sender.send(line))));
        // Whoever asked has gone, even if the filter has not ended.
        std::process::exit(0);
    });
}

fn answer(world: &World, lines: &mut dyn Iterator<Item = Vec<u8>>) -> Option<()> {
    let (code, patience): (String, Option<Duration>) = serde_json::from_slice(&lines.next()?).ok()?;
    patience.map(|patience| {
        std::thread::spawn(move || {
            std::thread::sleep(patience);
            std::process::exit(1);
        })
    });
    let mut answers = BufWriter::new(Answers(world));
    let mut tell = |outputs: &mut dyn Iterator<Item = Result<Val, String>>| {
        let mut end = ".".to_owned();
        for output in outputs.map_while(|output| output.map_err(|fault| end = format!("!{}", json!(fault))).ok()) {
            let mut line = vec![b'='];
            super::write(&output, &mut line);
            line.push(b'\n');
            answers.write_all(&line).ok()?;
        }
        writeln!(answers, "{end}").and_then(|()| answers.flush()).ok()
    };
    let program = Program::compile(&code, &[]);
    tell(&mut program.as_ref().err().cloned().map(Err).into_iter())?;
    let program = program.ok()?;
    lines.map(|line| super::parse(&line)).try_for_each(|input| match input {
        Ok(input) => tell(&mut program.run(input, Vec::new())),
        Err(fault) => tell(&mut std::iter::once(Err(fault))),
    })
}

/// A list without end is to fail here, and not to starve the machine.
fn limit_memory() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        const MOST_BYTES: u64 = 6 << 30;
        for (resource, most) in [(Resource::Data, MOST_BYTES), (Resource::Core, 0)] {
            // It fails where the limit is lower already.
            let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
        }
    }
}
