//! The reserved flags: what they are, and what they were set to.

use std::time::Duration;

use super::line::{Line, Token, control_of};
use super::output::{self, Format};
use super::spelling;
use crate::command::Selection;
use crate::config::Home;
use crate::error::{Again, Control, Correction, Error, Kind, Name, Result, Slip};
use crate::model::{Controls, Identity, Key};
use crate::pipeline::{Mode, Settings};
use crate::request::{Data, GivenFlag, Input, Typed};
use crate::world::World;
use crate::{text, time};

pub struct Reserved {
    pub control: Control,
    /// Empty for a switch. Words between bars are the choices.
    pub value: &'static str,
    pub about: &'static str,
}

const fn flag(control: Control, value: &'static str, about: &'static str) -> Reserved {
    Reserved { control, value, about }
}

pub const RESERVED: [Reserved; 37] = [
    flag(Control::Help, "", "Show examples and flags"),
    flag(Control::Format, "json|ndjson|table|csv|yaml|pretty|curl", "Default: json in a pipe, pretty on a terminal"),
    flag(Control::Jq, "FILTER", "Filter the result; strings print raw"),
    flag(Control::Columns, "A,B.C", "Keep these fields of each row"),
    flag(Control::Output, "FILE", "Write the result to a file, which is replaced only by a whole one"),
    flag(Control::IncludeHeaders, "", "Wrap the result as {status, headers, body}"),
    flag(Control::Data, "JSON|@FILE|-", "The body; flags win over it"),
    flag(Control::Params, "JSON|@FILE|-", "Parameters by wire name; flags win over them"),
    flag(Control::FromFile, "FLAG=PATH", "Fill a flag from a file, or from standard input with -"),
    flag(Control::Header, "'NAME: VALUE'", "Add a header; may be repeated"),
    flag(Control::ContentType, "TYPE", "Choose the body's media type"),
    flag(Control::DryRun, "", "Show the requests, send nothing, and exit 10"),
    flag(Control::Diff, "", "With --dry-run: read the resource and show what would change"),
    flag(Control::Mock, "", "Answer from the description, with no network"),
    flag(Control::Yes, "", "Agree to a destructive call"),
    flag(Control::IdempotencyKey, "KEY", "Make a write safe to run again"),
    flag(Control::IfNotExists, "", "Look first, and create nothing if it is there"),
    flag(Control::MatchOn, "FIELD", "The field by which +ensure looks; may be repeated"),
    flag(Control::EditWith, "JQ", "For +edit: a filter that changes the resource"),
    flag(Control::EachRow, "FILE|-", "Run once for each row of CSV, NDJSON, JSON or YAML"),
    flag(Control::PageAll, "", "Fetch every page, as one array"),
    flag(Control::PageLimit, "N", "Fetch at most N pages"),
    flag(Control::PageDelay, "MS", "Wait between pages"),
    flag(Control::PageBodies, "", "Fetch every page, and print each whole, one a line"),
    flag(Control::Wait, "", "Follow the job that this call starts, and print its result"),
    flag(Control::WaitUntil, "JQ", "Repeat this read until JQ is true; with --wait, judge the job by it"),
    flag(Control::WaitFail, "JQ", "Stop waiting, and exit 1, once JQ is true"),
    flag(Control::WaitTimeout, "DURATION", "How long to wait, such as 90s or 1h (10m)"),
    flag(Control::NoValidate, "", "Send input that the description forbids"),
    flag(Control::Timeout, "SECONDS", "How long to wait for a reply (30)"),
    flag(Control::Retries, "N", "Retries, where they cannot duplicate anything (2)"),
    flag(Control::Api, "NAME", "The default API for this call"),
    flag(Control::Spec, "FILE|DIR|URL", "Use a description without registering it"),
    flag(Control::BaseUrl, "URL", "Replace the description's servers"),
    flag(Control::Profile, "NAME", "Use this profile's server, credential and defaults"),
    flag(Control::As, "user|bot", "Call as the user or as the app"),
    flag(Control::Verbose, "", "Log requests on standard error, with secrets masked"),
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
    pub each_row: Option<String>,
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
        for token in &line.tokens {
            let Token::Flag(name, typed) = token else { continue };
            let Some(reserved) = RESERVED.iter().find(|reserved| Some(reserved.control) == control_of(name)) else {
                continue;
            };
            let outcome = match typed {
                Typed::Nothing if reserved.value.is_empty() => {
                    switches.push(reserved.control);
                    Ok(())
                }
                Typed::Joined(value) if reserved.value.is_empty() => value
                    .parse::<bool>()
                    .map(|is_on| switches.extend(is_on.then_some(reserved.control)))
                    .map_err(|_| "takes no value".to_owned()),
                Typed::Joined(_) | Typed::Following(_)
                    if seen.contains(&name)
                        && !matches!(
                            reserved.control,
                            Control::Header | Control::FromFile | Control::Columns | Control::MatchOn
                        ) =>
                {
                    Err("is given twice".to_owned())
                }
                Typed::Joined(value) | Typed::Following(value) if !value.is_empty() => {
                    options.set(reserved.control, value).map_err(|()| {
                        let near = text::nearest(value, reserved.choices()).first().copied();
                        corrections.extend(near.map(|near| {
                            Correction::new(Slip::Value(value.clone()), Name::Control(reserved.control), Some(near))
                        }));
                        // A header's value may be a secret.
                        let given = if reserved.control == Control::Header {
                            String::new()
                        } else {
                            format!(", not {:?}", text::shorten(value, 40))
                        };
                        match reserved.control.yields() {
                            true => format!("takes {}{given}: {}", reserved.value, reserved.about),
                            false => format!(
                            "takes {}{given} (an API's own parameter of this name is --query-{name} or --body-{name})",
                            reserved.value
                        )}
                    })
                }
                _ => Err(format!("needs a value: {}", reserved.value)),
            };
            seen.push(name);
            let spelled = || line.spell(&Token::of(&reserved.control.into())).concat();
            faults.extend(outcome.err().map(|fault| format!("{} {fault}", spelled())));
        }
        let is_on = |control: Control| switches.contains(&control);
        let is_dry = is_on(Control::DryRun) || world.forces_dry_run();
        options.settings.mode = match (is_dry, is_on(Control::Diff), is_on(Control::Mock)) {
            (true, true, false) => Mode::Diff,
            (true, ..) => Mode::DryRun,
            (false, _, true) => Mode::Mock,
            (false, ..) => Mode::Live,
        };
        (options.help, options.verbose) = (is_on(Control::Help), is_on(Control::Verbose));
        (options.output.include_headers, options.input.no_validate) =
            (is_on(Control::IncludeHeaders), is_on(Control::NoValidate));
        (options.controls.confirmed, options.controls.if_not_exists) =
            (is_on(Control::Yes), is_on(Control::IfNotExists));
        options.controls.wait.follows_job = is_on(Control::Wait);
        options.controls.pages.gives_bodies = is_on(Control::PageBodies);
        options.controls.all_pages =
            is_on(Control::PageAll) || is_on(Control::PageBodies) || options.controls.pages.pages.is_some();
        if options.api.is_some() && options.spec.is_some() {
            faults.push("--api and --spec each choose the API, so give only one".to_owned());
        }
        if !faults.is_empty() {
            let corrected = (corrections.len() == faults.len()).then_some(Again::Corrected(corrections));
            let hint = corrected
                .filter(|again| line.again(again).is_some())
                .map_or_else(|| spelling::run("ocli help flags"), Into::into);
            return Err(Error::of_faults(Kind::Usage, faults.into_iter().map(Into::into).collect()).suggest(hint));
        }
        // Other tools choose their format with --output, and here that would print nothing and make a file.
        if let Some((name, _)) =
            Format::NAMES.iter().find(|(name, _)| options.output.file.as_deref() == Some(name.as_ref()))
        {
            let correction = Correction::new(Slip::Flag("output".to_owned()), Name::Control(Control::Format), None);
            let message = format!(
                "--output names a file (did you mean --format {name}? For a file of that name, write ./{name})"
            );
            return Err(Error::usage(message).suggest(Again::Corrected(vec![correction])));
        }
        if !is_dry && (is_on(Control::Diff) || options.output.format == Some(Format::Curl)) {
            return Err(Error::usage("--diff and --format curl are for dry runs").suggest(Again::with(Control::DryRun)));
        }
        Ok(options)
    }

    fn set(&mut self, control: Control, value: &str) -> Result<(), ()> {
        let owned = Some(value.to_owned());
        match control {
            Control::Format => {
                self.output.format = Some(Format::NAMES.iter().find(|(name, _)| *name == value).ok_or(())?.1)
            }
            Control::Jq => self.output.jq = owned,
            Control::Columns => self
                .output
                .columns
                .extend(value.split(',').map(|column| column.trim().to_owned()).filter(|column| !column.is_empty())),
            Control::Output => self.output.file = (value != "-").then(|| value.into()),
            Control::Data => self.input.data = data(value),
            Control::Params => self.params = data(value),
            Control::FromFile => {
                let (flag, path) = value.split_once('=').ok_or(())?;
                self.input.flags.push(GivenFlag {
                    name: flag.trim_start_matches('-').to_owned(),
                    value: Typed::File(path.to_owned()),
                });
            }
            Control::Header => {
                let (name, value) = value.split_once(':').ok_or(())?;
                self.input.headers.push((name.trim().to_owned(), value.trim_matches(' ').to_owned()));
            }
            Control::ContentType => {
                self.input.content_type = Some(value.contains('/').then(|| value.to_owned()).ok_or(())?)
            }
            Control::IdempotencyKey => self.controls.key = Some(Key { given: value.to_owned(), part: None }),
            Control::PageLimit => {
                self.controls.pages.pages = Some(value.parse().ok().filter(|pages| *pages > 0).ok_or(())?)
            }
            Control::PageDelay => {
                self.controls.pages.delay = Duration::from_millis(value.parse::<u32>().map_err(drop)?.into())
            }
            Control::MatchOn => self.controls.match_on.extend(value.split(',').map(|field| field.trim().to_owned())),
            Control::EditWith => self.controls.edit_with = owned,
            Control::EachRow => self.each_row = owned,
            Control::WaitUntil => self.controls.wait.until = owned,
            Control::WaitFail => self.controls.wait.fail = owned,
            Control::WaitTimeout => self.controls.wait.timeout = Some(time::duration(value).map_err(drop)?),
            Control::Timeout => {
                let seconds =
                    value.trim_end_matches('s').parse::<f64>().ok().filter(|seconds| *seconds < 1e9).ok_or(())?;
                self.settings.timeout = Some(Duration::try_from_secs_f64(seconds).map_err(drop)?);
            }
            Control::Retries => self.settings.retries = Some(value.parse().map_err(drop)?),
            Control::Api => self.api = owned,
            Control::Spec => self.spec = owned,
            Control::BaseUrl => self.settings.base_url = owned,
            Control::Profile => self.settings.profile = owned,
            Control::As => self.settings.identity = Some(Identity::named(value).ok_or(())?),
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
        assert_eq!(super::RESERVED.map(|flag| flag.control), super::Control::ALL);
    }
}
