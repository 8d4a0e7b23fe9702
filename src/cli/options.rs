//! The reserved flags: what they are, and what they were set to.

use std::time::Duration;

use super::line::{Line, Token};
use crate::command::Selection;
use crate::config::Home;
use crate::error::{Again, Correction, Error, Result, Slip};
use crate::model::{Controls, Identity, Key};
use crate::output::{self, Format};
use crate::pipeline::{Mode, Settings};
use crate::request::{Data, GivenFlag, Input, Typed};
use crate::text;
use crate::world::World;

pub struct Reserved {
    pub name: &'static str,
    /// Empty for a switch. Words between bars are the choices.
    pub value: &'static str,
    pub about: &'static str,
}

const fn flag(name: &'static str, value: &'static str, about: &'static str) -> Reserved {
    Reserved { name, value, about }
}

pub const RESERVED: [Reserved; 29] = [
    flag("help", "", "Show examples and flags"),
    flag("format", "json|ndjson|table|csv|yaml|pretty|curl", "Default: json in a pipe, pretty on a terminal"),
    flag("jq", "FILTER", "Filter the result; strings print raw"),
    flag("columns", "A,B.C", "Keep these fields of each row"),
    flag("output", "FILE", "Write the result to a file, which is replaced only by a whole one"),
    flag("include-headers", "", "Wrap the result as {status, headers, body}"),
    flag("data", "JSON|@FILE|-", "The body; flags win over it"),
    flag("params", "JSON|@FILE|-", "Parameters by wire name; flags win over them"),
    flag("from-file", "FLAG=PATH", "Fill a flag from a file, or from standard input with -"),
    flag("header", "'NAME: VALUE'", "Add a header; may be repeated"),
    flag("content-type", "TYPE", "Choose the body's media type"),
    flag("dry-run", "", "Show the requests, send nothing, and exit 10"),
    flag("diff", "", "With --dry-run: read the resource and show what would change"),
    flag("mock", "", "Answer from the description, with no network"),
    flag("yes", "", "Agree to a destructive call"),
    flag("idempotency-key", "KEY", "Make a write safe to run again"),
    flag("if-not-exists", "", "Count \"already exists\" as done"),
    flag("page-all", "", "Fetch every page, as one array"),
    flag("page-limit", "N", "Fetch at most N pages"),
    flag("page-delay", "MS", "Wait between pages"),
    flag("no-validate", "", "Send input that the description forbids"),
    flag("timeout", "SECONDS", "How long to wait for a reply (30)"),
    flag("retries", "N", "Retries, where they cannot duplicate anything (2)"),
    flag("api", "NAME", "The default API for this call"),
    flag("spec", "FILE|DIR|URL", "Use a description without registering it"),
    flag("base-url", "URL", "Replace the description's servers"),
    flag("profile", "NAME", "Use this profile's server, credential and defaults"),
    flag("as", "user|bot", "Call as the user or as the app"),
    flag("verbose", "", "Log requests on standard error, with secrets masked"),
];

impl Reserved {
    pub fn choices(&self) -> Vec<&'static str> {
        self.value.split('|').filter(|_| self.value.starts_with(char::is_lowercase)).collect()
    }
}

#[derive(Default)]
pub struct Options {
    pub help: bool,
    pub verbose: bool,
    pub api: Option<String>,
    pub spec: Option<String>,
    pub output: output::Options,
    pub settings: Settings,
    pub controls: Controls,
    /// Without the command's own flags, and with `params` still unread.
    pub input: Input,
    pub params: Data,
}

fn data(value: &str) -> Data {
    match value.strip_prefix('@') {
        Some(path) => Data::File(path.to_owned()),
        None if value == "-" => Data::File(value.to_owned()),
        None => Data::Text(value.to_owned()),
    }
}

impl Options {
    pub fn read(world: &World, line: &Line) -> Result<Self> {
        let mut options = Self::default();
        let (mut switches, mut seen, mut faults, mut corrections) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for token in &line.0 {
            let Token::Flag(name, typed) = token else { continue };
            let Some(reserved) = RESERVED.iter().find(|reserved| reserved.name == name) else { continue };
            let outcome = match typed {
                Typed::Nothing if reserved.value.is_empty() => {
                    switches.push(reserved.name);
                    Ok(())
                }
                Typed::Joined(value) if reserved.value.is_empty() => value
                    .parse::<bool>()
                    .map(|is_on| switches.extend(is_on.then_some(reserved.name)))
                    .map_err(|_| "takes no value".to_owned()),
                Typed::Joined(_) | Typed::Following(_)
                    if seen.contains(&name) && !["header", "from-file", "columns"].contains(&reserved.name) =>
                {
                    Err("is given twice".to_owned())
                }
                Typed::Joined(value) | Typed::Following(value) if !value.is_empty() => {
                    options.set(reserved.name, value).map_err(|()| {
                        let near = text::nearest(value, reserved.choices()).first().copied();
                        corrections
                            .extend(near.map(|near| Correction::new(Slip::Value(value.clone()), name, Some(near))));
                        // A header's value may be a secret.
                        let given = if reserved.name == "header" {
                            String::new()
                        } else {
                            format!(", not {:?}", text::shorten(value, 40))
                        };
                        format!(
                            "takes {}{given} (an API's own parameter of this name is --query-{name} or --body-{name})",
                            reserved.value
                        )
                    })
                }
                _ => Err(format!("needs a value: {}", reserved.value)),
            };
            seen.push(name);
            faults.extend(outcome.err().map(|fault| format!("--{name} {fault}")));
        }
        let is_on = |name: &str| switches.contains(&name);
        let is_dry = is_on("dry-run")
            || world.variable("OCLI_DRY_RUN").is_some_and(|value| !["0", "false", "no"].contains(&value));
        options.settings.mode = match (is_dry, is_on("diff"), is_on("mock")) {
            (true, true, false) => Mode::Diff,
            (true, ..) => Mode::DryRun,
            (false, _, true) => Mode::Mock,
            (false, ..) => Mode::Live,
        };
        (options.help, options.verbose) = (is_on("help"), is_on("verbose"));
        (options.output.include_headers, options.input.no_validate) = (is_on("include-headers"), is_on("no-validate"));
        (options.controls.confirmed, options.controls.if_not_exists) = (is_on("yes"), is_on("if-not-exists"));
        options.controls.all_pages = is_on("page-all") || options.controls.pages.pages.is_some();
        (options.settings.may_ask, options.settings.shows_progress) = (true, true);
        if options.api.is_some() && options.spec.is_some() {
            faults.push("--api and --spec each choose the API, so give only one".to_owned());
        }
        if !faults.is_empty() {
            let error = Error::usage(faults.join("; ")).suggest("ocli help flags");
            return Err(if corrections.len() == faults.len() {
                error.again(Again::Corrected(corrections))
            } else {
                error
            });
        }
        // Other tools choose their format with --output, and here that would print nothing and make a file.
        if let Some((name, _)) =
            Format::NAMES.iter().find(|(name, _)| options.output.file.as_deref() == Some(name.as_ref()))
        {
            let correction = Correction::new(Slip::Flag("output".to_owned()), "format", None);
            let message = format!(
                "--output names a file (did you mean --format {name}? For a file of that name, write ./{name})"
            );
            return Err(Error::usage(message).again(Again::Corrected(vec![correction])));
        }
        if !is_dry && (is_on("diff") || options.output.format == Some(Format::Curl)) {
            return Err(Error::usage("--diff and --format curl are for dry runs")
                .again(Again::With("dry-run".to_owned(), None)));
        }
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), ()> {
        let owned = Some(value.to_owned());
        match name {
            "format" => self.output.format = Some(Format::NAMES.iter().find(|(name, _)| *name == value).ok_or(())?.1),
            "jq" => self.output.jq = owned,
            "columns" => self
                .output
                .columns
                .extend(value.split(',').map(|column| column.trim().to_owned()).filter(|column| !column.is_empty())),
            "output" => self.output.file = (value != "-").then(|| value.into()),
            "data" => self.input.data = data(value),
            "params" => self.params = data(value),
            "from-file" => {
                let (flag, path) = value.split_once('=').ok_or(())?;
                self.input.flags.push(GivenFlag {
                    name: flag.trim_start_matches('-').to_owned(),
                    value: Typed::File(path.to_owned()),
                });
            }
            "header" => {
                let (name, value) = value.split_once(':').ok_or(())?;
                self.input.headers.push((name.trim().to_owned(), value.trim_matches(' ').to_owned()));
            }
            "content-type" => self.input.content_type = Some(value.contains('/').then(|| value.to_owned()).ok_or(())?),
            "idempotency-key" => self.controls.key = Some(Key { given: value.to_owned(), part: None }),
            "page-limit" => self.controls.pages.pages = Some(value.parse().ok().filter(|pages| *pages > 0).ok_or(())?),
            "page-delay" => {
                self.controls.pages.delay = Duration::from_millis(value.parse::<u32>().map_err(drop)?.into())
            }
            "timeout" => {
                let seconds =
                    value.trim_end_matches('s').parse::<f64>().ok().filter(|seconds| *seconds < 1e9).ok_or(())?;
                self.settings.timeout = Some(Duration::try_from_secs_f64(seconds).map_err(drop)?);
            }
            "retries" => self.settings.retries = Some(value.parse().map_err(drop)?),
            "api" => self.api = owned,
            "spec" => self.spec = owned,
            "base-url" => self.settings.base_url = owned,
            "profile" => self.settings.profile = owned,
            "as" => self.settings.identity = Some(Identity::named(value).ok_or(())?),
            _ => return Err(()),
        }
        Ok(())
    }

    pub fn selection(&self, home: Home) -> Selection {
        Selection {
            home,
            api: self.api.clone(),
            spec: self.spec.clone(),
            settings: self.settings.clone(),
            headers: self.input.headers.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_reserved_flag_is_described() {
        assert_eq!(super::RESERVED.map(|flag| flag.name), crate::model::RESERVED_FLAGS);
    }
}
