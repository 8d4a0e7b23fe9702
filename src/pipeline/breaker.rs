//! The breaker: stops runaway writes to one origin, counted across processes.

use std::io::{Read, Write};

use super::{Cleared, Session};
use crate::error::{Error, Kind, Result};
use crate::model::Risk;
use crate::{files, time};

const VERSION: u64 = 1;

/// At most `calls` of this risk or a higher one, in `window` seconds.
#[derive(Clone, Copy)]
pub struct Limit {
    pub risk: Risk,
    pub calls: u64,
    pub window: u64,
}

impl Limit {
    pub const DEFAULT: Self = Self { risk: Risk::Destructive, calls: 50, window: 600 };
}

/// Counts one more write, or refuses it. The file is a version line, then a line `SECONDS RISK` a call.
pub fn count(session: &Session, cleared: &Cleared) -> Result<()> {
    let limits = session.policies()?.limits(&cleared.request);
    if limits.iter().all(|limit| limit.risk > cleared.risk) {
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

    let now = time::unix_now();
    let all: Vec<(i64, &str)> =
        lines.filter_map(|line| line.split_once(' ')).filter_map(|(at, risk)| Some((at.parse().ok()?, risk))).collect();
    let within = |window: u64| all.iter().filter(move |(at, _)| now - at < window as i64);
    for &Limit { risk, calls, window } in limits.iter().filter(|limit| limit.risk <= cleared.risk) {
        let counted: Vec<_> = within(window).filter(|(_, own)| risk == Risk::Write || *own == risk.name()).collect();
        if counted.len() as u64 >= calls {
            let (what, key) =
                if risk == Risk::Write { ("writes", "max-writes") } else { ("destructive calls", "max-destructive") };
            let wait = counted.first().map_or(0, |(at, _)| at - now) + window as i64;
            let message =
                format!("the limit of {calls} {what} to {host} in {window} seconds is reached, so nothing was sent");
            return Err(Error::new(Kind::BreakerOpen, message).suggest(format!(
                "Stop and check that this many are meant. The next is allowed in {wait} seconds; a person can \
                 raise the API's {key} setting."
            )));
        }
    }
    let recent: Vec<_> = within(limits.iter().map(|limit| limit.window).max().unwrap_or(0)).collect();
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
