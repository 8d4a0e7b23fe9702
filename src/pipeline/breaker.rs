//! The breaker: stops runaway writes to one origin, counted across processes.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::config::Paths;
use crate::error::{Error, Kind, Result};
use crate::files;
use crate::model::Risk;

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

/// The writes that many calls will make, so that they can be refused before the first.
#[derive(Default)]
pub struct Demand(IndexMap<String, (Vec<Limit>, Vec<Risk>)>);

impl Demand {
    pub(super) fn add(&mut self, host: String, limits: Vec<Limit>, risk: Risk) {
        self.0.entry(host).or_insert((limits, Vec::new())).1.push(risk);
    }

    pub fn check(&self, paths: &Paths, now: i64) -> Result<()> {
        self.0.iter().try_for_each(|(host, (limits, risks))| {
            let path = file_of(paths, host);
            let stored = files::read_if_present(&path)?.unwrap_or_default();
            admit(&parse(&path, &String::from_utf8_lossy(&stored))?, limits, host, risks, now)
        })
    }
}

fn file_of(paths: &Paths, host: &str) -> PathBuf {
    paths.state.join("breaker").join(&files::digest([host])[..32])
}

/// The file is a version line, then a line `SECONDS RISK` a call.
fn parse<'a>(path: &Path, stored: &'a str) -> Result<Vec<(i64, &'a str)>> {
    let mut lines = stored.lines();
    let version = lines.next().and_then(|line| line.strip_prefix("version ")?.parse().ok());
    files::check_version(path, version.unwrap_or(VERSION), VERSION)?;
    Ok(lines.filter_map(|line| line.split_once(' ')).filter_map(|(at, risk)| Some((at.parse().ok()?, risk))).collect())
}

/// Refuses the `coming` calls unless there is room for all of them.
fn admit(earlier: &[(i64, &str)], limits: &[Limit], host: &str, coming: &[Risk], now: i64) -> Result<()> {
    for &Limit { risk, calls, window } in limits {
        let counts =
            |(at, own): &&(i64, &str)| now - at < window as i64 && (risk == Risk::Write || *own == risk.name());
        let counted: Vec<_> = earlier.iter().filter(counts).collect();
        let wanted = coming.iter().filter(|own| **own >= risk).count() as u64;
        let room = calls.saturating_sub(counted.len() as u64);
        if wanted <= room {
            continue;
        }
        let (what, key) =
            if risk == Risk::Write { ("writes", "max-writes") } else { ("destructive calls", "max-destructive") };
        let wait = counted.first().map_or(0, |(at, _)| at - now) + window as i64;
        let (state, meanwhile) = match room {
            0 => ("is reached".to_owned(), format!("The next is allowed in {wait} seconds")),
            _ => (format!("leaves room for {room} of these {wanted}"), format!("Send at most {room} now")),
        };
        let message = format!("the limit of {calls} {what} to {host} in {window} seconds {state}, so nothing was sent");
        return Err(Error::new(Kind::BreakerOpen, message).suggest(format!(
            "Stop and check that this many are meant. {meanwhile}; a person can raise the API's {key} setting."
        )));
    }
    Ok(())
}

/// Counts one more write, or refuses it.
pub fn count(paths: &Paths, limits: &[Limit], host: &str, call_risk: Risk, now: i64) -> Result<()> {
    if limits.iter().all(|limit| limit.risk > call_risk) {
        return Ok(());
    }
    let path = file_of(paths, host);
    let mut file = files::lock(&path)?;
    let mut stored = String::new();
    file.read_to_string(&mut stored).map_err(|cause| Error::storage("read", &path, cause))?;
    let all = parse(&path, &stored)?;
    admit(&all, limits, host, &[call_risk], now)?;
    let within = |window: u64| all.iter().filter(move |(at, _)| now - at < window as i64);
    let recent: Vec<_> = within(limits.iter().map(|limit| limit.window).max().unwrap_or(0)).collect();
    let mut addition = format!("{now} {}\n", call_risk.name());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_holds_for_one_host_and_one_window() {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths { config: Default::default(), cache: Default::default(), state: folder.path().into() };
        let limits = [Limit { risk: Risk::Destructive, calls: 2, window: 60 }];
        let is_allowed = |(host, now)| count(&paths, &limits, host, Risk::Destructive, now).is_ok();
        let calls = [("a", 0), ("a", 30), ("a", 59), ("b", 59), ("a", 60), ("a", 61)];
        assert_eq!(calls.map(is_allowed), [true, true, false, true, true, false]);
    }
}
