//! The breaker: stops runaway writes to one origin, counted across processes.

use std::io::{Read, Write};
use std::time::Duration;

use super::{Cleared, Session};
use crate::error::{Error, Kind, Result};
use crate::model::Risk;
use crate::{files, time};

const VERSION: u64 = 1;

#[derive(Clone, Copy)]
pub struct Limits {
    pub destructive: u64,
    pub writes: Option<u64>,
    pub window: Duration,
}

/// Counts one more write, or refuses it. The file is a version line, then a line `SECONDS RISK` a call.
pub fn count(session: &Session, cleared: &Cleared) -> Result<()> {
    let limits = session.policies()?.limits(&cleared.request);
    let is_destructive = cleared.risk == Risk::Destructive;
    if !is_destructive && limits.writes.is_none() {
        return Ok(());
    }
    let host = super::policy::host_of(&cleared.request.url);
    let path = session.home.paths.state.join("breaker").join(&files::digest([&host])[..32]);
    let mut file = files::lock(&path)?;
    let mut stored = String::new();
    file.read_to_string(&mut stored).map_err(|cause| Error::storage("read", &path, cause))?;
    let mut lines = stored.lines();
    files::check_version(
        &path,
        lines.next().and_then(|line| line.strip_prefix("version ")?.parse().ok()).unwrap_or(VERSION),
        VERSION,
    )?;

    let (now, window) = (time::unix_now(), limits.window.as_secs() as i64);
    let all: Vec<(i64, &str)> =
        lines.filter_map(|line| line.split_once(' ')).filter_map(|(at, risk)| Some((at.parse().ok()?, risk))).collect();
    let recent: Vec<_> = all.iter().filter(|(at, _)| now - at < window).collect();
    let destructive: Vec<_> = recent.iter().copied().filter(|(_, risk)| *risk == Risk::Destructive.name()).collect();
    let checks = [
        (is_destructive.then_some(limits.destructive), &destructive, "destructive calls", "max-destructive"),
        (limits.writes, &recent, "writes", "max-writes"),
    ];
    for (limit, calls, what, key) in checks {
        if let Some(limit) = limit.filter(|limit| calls.len() as u64 >= *limit) {
            let wait = calls.first().map_or(window, |(at, _)| at + window - now);
            return Err(Error::new(Kind::BreakerOpen, format!("the limit of {limit} {what} to {host} in {window} seconds is reached; nothing was sent"))
                .suggest(format!("Stop and check that this many are meant. The next is allowed in {wait} seconds; a person can raise the API's {key} setting.")));
        }
    }
    let mut addition = format!("{now} {}\n", cleared.risk.name());
    let is_mostly_old = stored.is_empty() || all.len() > 2 * recent.len() + 100;
    if is_mostly_old {
        addition = format!(
            "version {VERSION}\n{}{addition}",
            recent.iter().map(|(at, risk)| format!("{at} {risk}\n")).collect::<String>()
        );
    }
    let cleared = if is_mostly_old { file.set_len(0) } else { Ok(()) };
    cleared.and_then(|()| file.write_all(addition.as_bytes())).map_err(|cause| Error::storage("write", &path, cause))
}
