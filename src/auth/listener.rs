//! The loopback listener of a code login. It is a process of its own, so that `auth login` can print
//! the URL and exit while the browser still has somewhere to return to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use url::Url;

use crate::error::{Error, Result};
use crate::files::{self, Durability};
use crate::world::World;

/// The hidden word that runs `serve`.
pub const COMMAND: &str = "__listen";
pub const LIFETIME: Duration = Duration::from_secs(600);
pub const POLL: Duration = Duration::from_millis(50);

/// Starts a listener for `redirect` and sets the port that it got. Until the browser returns, `file`
/// holds `state`; then it holds `?` and the query that came back.
pub fn start(redirect: &mut Url, file: &Path, state: &str) -> Result<()> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::failed(format!("cannot listen for the login's redirect: {cause}"));
    files::replace(file, &[state.as_bytes()], Durability::Cached)?;
    let address = format!(
        "{}:{}",
        redirect.host_str().filter(|host| *host != "localhost").unwrap_or("127.0.0.1"),
        redirect.port().unwrap_or(0)
    );
    let mut command = Command::new(std::env::current_exe().map_err(|cause| failed(&cause))?);
    command
        .args([COMMAND, &address])
        .arg(file)
        .env_clear()
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn().map_err(|cause| failed(&cause))?;
    let answer = child.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok()).unwrap_or_default();
    let port = answer.parse().map_err(|_| failed(&answer))?;
    redirect.set_port(Some(port)).map_err(|()| failed(&"the URI takes no port"))
}

/// Prints its port, then waits for the redirect, for a newer login, or for its time to run out.
pub fn serve(world: &World, address: &str, file: &Path) {
    const ATTEMPTS: usize = 20;
    // An earlier login's listener gives up a fixed port as soon as it sees the new state.
    let bound = (0..ATTEMPTS).fold(TcpListener::bind(address), |bound, _| {
        bound.or_else(|_| {
            std::thread::sleep(POLL);
            TcpListener::bind(address)
        })
    });
    let listening = bound.and_then(|listener| {
        Ok((listener.set_nonblocking(true).and_then(|()| listener.local_addr())?.port(), listener))
    });
    let (port, listener) = match listening {
        Ok(listening) => listening,
        Err(cause) => return world.stdout.say(format!("{address}: {cause}")),
    };
    let state = std::fs::read_to_string(file).unwrap_or_default();
    world.stdout.say(port);
    let started = Instant::now();
    while started.elapsed() < LIFETIME && std::fs::read_to_string(file).is_ok_and(|current| current == state) {
        match listener.accept() {
            Ok((connection, _)) => drop(answer(connection, &state, file)),
            Err(_) => std::thread::sleep(POLL),
        }
    }
}

fn answer(mut connection: TcpStream, state: &str, file: &Path) -> std::io::Result<()> {
    connection.set_nonblocking(false)?;
    connection.set_read_timeout(Some(Duration::from_secs(2)))?;
    let head: Vec<String> = BufReader::new((&connection).take(64 << 10))
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let query = head.first().and_then(|line| line.split(' ').nth(1)?.split_once('?')).map_or("", |(_, query)| query);
    let is_ours = url::form_urlencoded::parse(query.as_bytes()).any(|(name, value)| name == "state" && value == state);
    let (status, text) = match is_ours && files::replace(file, &[b"?", query.as_bytes()], Durability::Cached).is_ok() {
        true => ("200 OK", "ocli has the answer. You can close this page."),
        false => ("400 Bad Request", "This is not the login that ocli is waiting for."),
    };
    write!(
        connection,
        "HTTP/1.1 {status}\r\ncontent-type: text/plain\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{text}",
        text.len()
    )
}
