//! One command's help.

use serde_json::Value;

use super::example_words;
use super::page::{self, Page};
use crate::catalog::Api;
use crate::cli::line::{Line, Token};
use crate::cli::{builtin, spelling};
use crate::command::{Command, Selection, describe};
use crate::config::Profile;
use crate::error::{Control, Result, Spelling};
use crate::model::schema::{Type, View};
use crate::model::{Location, Operation, Risk, member_name};
use crate::pipeline::waiting;
use crate::request::Flag;
use crate::{json, secret, text};

pub fn command(selection: &Selection, api: &Api, command: &Command, spelling: &dyn Spelling) -> Result<String> {
    let start = spelling::words(selection, api, command.name());
    let flags = command.flags(api);
    let lister = spelling::schema_line(selection, api, command.name());
    let mut notes = Vec::new();
    let (mut page, risk) = match command {
        Command::Raw { .. } => return Ok(builtin::page(&["api".to_owned()])),
        Command::Generated(operation) => {
            let mut page =
                Page::new(&if operation.summary.is_empty() { operation.key() } else { operation.summary.clone() });
            page.heading("Examples:");
            generated_examples(&mut page, api, operation, &flags, &start, &lister);
            notes = generated_notes(api, operation, &flags, spelling);
            (page, operation.risk)
        }
        Command::Derived(resource) => {
            let mut page = Page::new(resource.pairing.summary());
            page.heading("Examples:");
            let words =
                resource.example(api).into_iter().flat_map(|setting| Line::default().spell(&Token::of(&setting)));
            if !page.example(&start.iter().cloned().chain(words).collect::<Vec<_>>(), 14) {
                page.example(&shlex::split(&lister).unwrap_or_default(), 3);
            }
            let own = |control: Control| spelling.setting(&control.into());
            notes.push(match resource.is_edit() {
                true => {
                    format!("Give fields, or {} JQ. With neither, a terminal opens $EDITOR", own(Control::EditWith))
                }
                false => format!(
                    "It looks by name or the like, or by {} FIELD. For a file: {} FILE",
                    own(Control::MatchOn),
                    own(Control::EachRow)
                ),
            });
            notes.push("Prints {action, changes, resource}. --dry-run --diff shows the plan".to_owned());
            (page, resource.own.risk)
        }
        Command::Shortcut(shortcut) => {
            let mut page = Page::new(&shortcut.file.summary);
            page.heading("Examples:");
            for words in shortcut.examples().into_iter().take(4) {
                page.example(&[start.clone(), words].concat(), 3);
            }
            if shortcut.file.examples.is_empty() {
                page.example(&shlex::split(&lister).unwrap_or_default(), 3);
            }
            notes.extend(
                shortcut
                    .file
                    .choices()
                    .map(|(key, names, _)| format!("Give {} --{}", key.replace('-', " "), names.join(", --"))),
            );
            if flags.iter().any(|flag| flag.view().text("format") == "time") {
                notes.push(
                    "A time is 2027-03-01, '2027-03-01 14:00', RFC 3339, today, tomorrow or +2d, in the local zone"
                        .to_owned(),
                );
            }
            (page, shortcut.risk(api)?)
        }
    };
    notes.push(
        match risk {
            Risk::Read => "Reads only. --jq, --format, --page-all and the rest: ocli help flags",
            Risk::Write => "Writes. --dry-run, --idempotency-key, --data, --jq and the rest: ocli help flags",
            Risk::Destructive => "Destructive: needs --yes. --dry-run, --diff and the rest: ocli help flags",
        }
        .to_owned(),
    );

    let yielded = flags.iter().filter(|flag| Control::named(&flag.name).is_some());
    notes.extend(
        yielded.map(|flag| format!("ocli's own --{0} is --{1}{0} here.", flag.name, crate::cli::line::OWN_PREFIX)),
    );

    let mut ordered: Vec<&Flag> = flags.iter().collect();
    ordered.sort_by_cached_key(|flag| {
        (
            !flag.required,
            flag.declarations.iter().any(|schema| schema["deprecated"] == true),
            flag.location == Location::Header,
        )
    });
    let profile = api
        .registered_name()
        .and_then(|name| Profile::select(&selection.home, name, selection.settings.profile.as_deref()).ok());
    // Only the rows that can be shown are worth loading schemas for.
    let row = |(position, flag): (usize, &&Flag)| {
        if position < page::MAX_LINES {
            flag_row(flag, profile.as_ref())
        } else {
            (format!("--{}", flag.name), String::new())
        }
    };
    if !ordered.is_empty() {
        page.heading("Flags (optional unless marked):");
        page.listing(
            &ordered.iter().enumerate().map(row).collect::<Vec<_>>(),
            page.room().saturating_sub(notes.len() + 1).max(2),
            &lister,
        );
    }
    page.line("");
    notes.iter().for_each(|note| page.line(note));
    Ok(page.finish())
}

fn generated_examples(
    page: &mut Page,
    api: &Api,
    operation: &Operation,
    flags: &[Flag],
    start: &[String],
    lister: &str,
) {
    let words = [start, &example_words(api, operation)].concat();
    let lines_before = page.room();
    if operation.broken.is_some() || !page.example(&words, 14) {
        page.example(&shlex::split(lister).unwrap_or_default(), 3);
        return;
    }
    let is_list = operation.risk == Risk::Read
        && crate::model::Rows::of(operation).expects_list()
        && flags.iter().any(|flag| !flag.required);
    let addition = match operation.risk {
        Risk::Read if is_list => "--page-all",
        Risk::Read => return,
        Risk::Write => "--dry-run",
        Risk::Destructive => "--yes",
    };
    if lines_before - page.room() == 1 {
        page.example(&[words, vec![addition.to_owned()]].concat(), 2);
    }
}

fn generated_notes(api: &Api, operation: &Operation, flags: &[Flag], spelling: &dyn Spelling) -> Vec<String> {
    let mut notes = vec![format!("{}{}", operation.key(), if operation.deprecated { " (deprecated)" } else { "" })];
    notes.extend(operation.broken.as_ref().map(|cause| format!("It cannot be called: {}", cause.spell(spelling))));
    if waiting::starts_a_job(api, operation) {
        notes.push(format!("Starts a job: add {} to follow it to its end", spelling.setting(&Control::Wait.into())));
    }
    if operation.method == "PUT" && flags.iter().any(|flag| flag.location == Location::Body && !flag.required) {
        let edit = member_name(operation.name.rsplit_once('.').map_or("", |(group, _)| group), "+edit");
        let keeps = if matches!(api.pairing(&edit), Ok(Some(_))) { ". +edit keeps them" } else { "" };
        notes.push(format!("A PUT replaces the whole: the server may clear each field that you leave out{keeps}"));
    }
    if let Some(content) = operation.preferred_content() {
        let view = View::all(api, [&content.schema]);
        let variants = describe::variants(&view);
        notes.extend((!variants.is_empty()).then(|| format!("The body is one of: {}", text::listing(&variants, 8))));
        let is_idle = operation.risk == Risk::Read && !operation.body_required;
        if !is_idle && !flags.iter().any(|flag| flag.location == Location::Body) {
            notes.push(format!(
                "The body is {} ({}): give it with --data JSON, @FILE or -",
                content.media_type,
                view.type_name()
            ));
        }
    }
    if flags.iter().any(|flag| flag.declarations.iter().any(|schema| schema["format"] == "byte")) {
        notes.push("For bytes, give text:WORDS, base64:DATA, or --from-file FLAG=PATH".to_owned());
    }
    if flags.iter().any(|flag| flag.declarations.iter().any(|schema| schema["format"] == "date-time")) {
        notes.push("A date-time is RFC 3339: 2027-03-01T09:00:00Z".to_owned());
    }
    if flags.iter().any(|flag| flag.declarations.iter().any(|schema| schema["type"] == "array")) {
        notes.push("For a list, repeat its flag or give JSON".to_owned());
    }
    notes.extend(
        Some(operation.scopes())
            .filter(|scopes| !scopes.is_empty())
            .map(|scopes| format!("Scopes: {}", text::listing(&scopes, 4))),
    );
    notes
}

fn flag_row(flag: &Flag, profile: Option<&Profile>) -> (String, String) {
    let view = flag.view();
    let kind = match view.text("format") {
        _ if flag.is_switch() => String::new(),
        format @ ("time" | "date" | "date-time" | "byte") => format.to_owned(),
        _ => flag.type_name(),
    };
    let bound = |keywords: [&str; 2]| {
        keywords
            .iter()
            .find_map(|keyword| view.get(keyword))
            .filter(|bound| bound.as_f64().is_some_and(|bound| bound.abs() < 2e9))
            .map(Value::to_string)
    };
    let is_number = view.types().iter().all(|kind| matches!(kind, Type::Integer | Type::Number));
    let range = match (bound(["minimum", "exclusiveMinimum"]), bound(["maximum", "exclusiveMaximum"])) {
        (None, None) => None,
        (low, high) => is_number.then(|| format!("{}..{}", low.unwrap_or_default(), high.unwrap_or_default())),
    };
    let values: Vec<String> = flag.values().into_iter().map(json::to_text).filter(|value| !value.is_empty()).collect();
    let fitting = (1..=values.len()).take_while(|count| values[..*count].join("|").len() <= 56).last().unwrap_or(0);
    let values =
        (!values.is_empty()).then(|| values[..fitting].join("|") + if fitting < values.len() { "|…" } else { "" });
    let configured =
        profile.filter(|_| flag.required).and_then(|profile| profile.text(&format!("default.{}", flag.name)));
    let default = view.get("default").map(json::to_text).filter(|default| !default.is_empty());
    let is_required = flag.required && configured.is_none() && (default.is_none() || flag.location == Location::Body);
    let configured = configured.map(|value| if secret::is_sensitive_name(flag.wire) { secret::MASK } else { value });
    let default = match (configured, default) {
        (Some(value), _) => Some(format!("your default {}", text::shorten(value, 24))),
        (None, default) => default.map(|default| format!("default {}", text::shorten(&default, 24))),
    };
    let facts: Vec<String> = [
        is_required.then(|| "required".to_owned()),
        view.is("deprecated").then(|| "deprecated".to_owned()),
        values,
        range,
        default,
    ]
    .into_iter()
    .flatten()
    .collect();
    let about = text::plain(view.text("description"), 400);
    let facts = if facts.is_empty() { String::new() } else { format!("({}) ", facts.join(", ")) };
    (
        format!("--{} {kind}", flag.name).trim_end().to_owned(),
        format!("{facts}{} {}", gist(&about), fields(&view)).trim().to_owned(),
    )
}

/// A text's first sentence, and its example. Where both do not fit, the example is the more useful.
fn gist(about: &str) -> String {
    const ROOM: usize = 56;
    let (first, lower) = (text::first_sentence(about), about.to_ascii_lowercase());
    let place = |sign: &&str| lower.find(sign).map(|start| (start, start + sign.len()));
    let found = ["for example", "e.g.", "example:"].iter().filter_map(place).min();
    let Some((start, end)) = found else { return first.to_owned() };
    let example = text::first_sentence(about[end..].trim_start_matches([':', ',', ' '])).trim_end_matches([')', '.']);
    let example = text::shorten(example, ROOM * 2 / 3);
    let lead = text::head(first, start).trim_end_matches(['(', ',', '.', ' ']);
    format!("{}, e.g. {example}", text::shorten(lead, ROOM - text::width(&example)))
}

/// The names inside an object or a list of them, which would otherwise be guessed.
fn fields(view: &View) -> String {
    let holder = if view.types() == [Type::Array] { view.items().widened() } else { view.clone() };
    let names: Vec<&str> = holder.properties().into_keys().filter(|name| !holder.is_read_only(name)).collect();
    if names.is_empty() { String::new() } else { format!("{{{}}}", text::listing(&names, 6)) }
}
