//! One command for each row of a file. A column is a flag in any spelling, and the line's flags fill what a row lacks.

mod cells;
mod table;

use std::cell::RefCell;
use std::collections::HashMap;

use jiff::Zoned;
use serde_json::Value;

use super::spelling::Words;
use super::{Item, Shared, Source};
use crate::command::Command;
use crate::engine::{Data, GivenFlag, Input, Notice, NoticeKind, Order, Risk, Typed};
use crate::error::{Error, Hint, Result};
use crate::model::schema::View;
use crate::model::{self, Location, brief};
use crate::request::dotted::Nested;
use crate::request::{self, Flag, coerce};
use crate::resource::{self, Listings};
use crate::world::World;
use crate::{files, json, text};
use table::{Cell, Layout, Table};

pub struct Rows {
    order: Order,
    table: Table,
    is_brief: bool,
    now: Zoned,
    /// What each heading stands for.
    columns: RefCell<HashMap<String, Column>>,
    /// Each flag that has a column, with its heading.
    headings: Vec<(String, String)>,
    /// The fields of the command's reply, as an export has them.
    replied: Vec<String>,
    /// Those of them that are records of their own, such as an owner.
    related: Vec<String>,
    /// The columns that hold something which a user may expect to be written, and is not.
    passed_over: RefCell<indexmap::IndexSet<String>>,
}

#[derive(Clone)]
enum Column {
    Flag(String),
    /// A field of the reply, which the command does not take.
    Replied,
    Unknown(String),
}

/// The flag or the nested field that a heading names.
fn flag_for<'a>(flags: &[Flag<'a>], heading: &str) -> Option<Flag<'a>> {
    let named = |name: &str| {
        let is_respelled =
            |flag: &&Flag| [&*flag.name, flag.wire].iter().any(|own| text::squash(own) == text::squash(name));
        Flag::find(flags, name).or_else(|| flags.iter().find(is_respelled))
    };
    let nested = || {
        let (parent, rest) = heading.split_once('.')?;
        Some(Nested::find(flags, &format!("{}.{rest}", named(parent)?.name))?.ok()?.leaf)
    };
    let heading_is_flag = Flag::find(flags, heading.trim_start_matches('-')).cloned();
    // A body such as `{"user": {...}}` only wraps the fields.
    let wrapped = || {
        let [wrapper] = Vec::from_iter(flags.iter().filter(|flag| flag.location == Location::Body))[..] else {
            return None;
        };
        let within = |holder: &str| Nested::find(flags, &format!("{}.{holder}{heading}", wrapper.name))?.ok();
        let is_declared = |leaf: &Flag| !leaf.declarations.is_empty() && !leaf.view().is("readOnly");
        let has_fields = wrapper.view().get("properties").is_some() && !resource::is_managed(heading);
        ["attributes.", ""]
            .into_iter()
            .filter(|_| has_fields)
            .filter_map(within)
            .map(|nested| nested.leaf)
            .find(is_declared)
    };
    heading_is_flag.or_else(nested).or_else(|| named(heading).cloned()).or_else(wrapped)
}

impl Rows {
    pub fn of(order: Order, name: &str, bytes: Vec<u8>, is_brief: bool, world: &World) -> Result<Self> {
        let (api, command) = (&order.command.api, &order.command.command);
        let (flags, is_raw) = (command.flags(api), matches!(command, Command::Raw { .. }));
        let table = Table::read(name, &bytes, &|heading| is_raw || flag_for(&flags, heading).is_some())?;
        drop(bytes);
        let reads: Vec<_> = match command {
            Command::Derived(resource) => resource.operations().collect(),
            _ => command.operation().into_iter().collect(),
        };
        let (mut replied, mut related) = (Vec::new(), Vec::new());
        for samples in reads.into_iter().map(|operation| api.samples(operation)) {
            let samples = samples?;
            let reply = View::any(&**api, [&samples.schema]);
            let inner = reply
                .properties()
                .into_keys()
                .map(|key| reply.property(key).widened())
                .chain([reply.clone()])
                .collect::<Vec<_>>();
            let records = inner.iter().flat_map(|view| [view.clone(), view.items().widened()]);
            for record in records {
                for key in record.properties().into_keys() {
                    replied.push(text::squash(key));
                    related.extend(record.property(key).widened().get("properties").map(|_| text::squash(key)));
                }
            }
        }
        let first =
            (table.len() > 0).then(|| table.row(0).ok()).flatten().into_iter().flatten().map(|(heading, _)| heading);
        let headings: Vec<String> =
            if let Layout::Cells { headings, .. } = &table.layout { headings.clone() } else { first.collect() };
        let headings: Vec<_> =
            headings.into_iter().filter_map(|heading| Some((flag_for(&flags, &heading)?.name, heading))).collect();
        let twice = headings
            .iter()
            .enumerate()
            .find_map(|(at, (flag, one))| Some((one, &headings[..at].iter().find(|(own, _)| own == flag)?.1)));
        if let Some((one, other)) = twice {
            return Err(Error::input(format!("the columns {other:?} and {one:?} are the same flag; nothing was sent"))
                .suggest("Remove one of them."));
        }
        drop(flags);
        let now = world.clock.now().to_zoned(jiff::tz::TimeZone::system());
        Ok(Self {
            order,
            table,
            is_brief,
            now,
            columns: RefCell::default(),
            headings,
            replied,
            related,
            passed_over: RefCell::default(),
        })
    }

    /// `Risk::Read` where running a row twice does no more than running it once.
    pub fn risk_of_repeating(&self) -> Result<Risk> {
        Ok(match &self.order.command.command {
            Command::Derived(_) if self.order.controls.edit_with.is_none() => Risk::Read,
            Command::Derived(resource) => resource.own.risk,
            Command::Generated(operation) => operation.risk,
            Command::Shortcut(shortcut) => shortcut.risk(&self.order.command.api)?,
            Command::Raw { method, .. } => Risk::of_method(&method.to_ascii_uppercase()),
        })
    }

    /// Whether a null clears a field, and is not just one that is unset.
    fn changes_what_exists(&self) -> bool {
        let command = &self.order.command.command;
        matches!(command, Command::Derived(_))
            || command.operation().is_some_and(|own| !crate::pipeline::creates(own) || own.method == "PUT")
    }

    fn column(&self, flags: &[Flag], heading: &str) -> Column {
        let find = || match flag_for(flags, heading) {
            Some(flag) => Column::Flag(flag.name),
            None if resource::is_managed(heading)
                || self.replied.contains(&text::squash(heading.split('.').next().unwrap_or_default()))
                    && flag_for(flags, heading.split('.').next().unwrap_or_default()).is_none() =>
            {
                Column::Replied
            }
            None => {
                let names: Vec<&str> = flags.iter().map(|flag| flag.name.as_str()).collect();
                let near =
                    request::nearest_flag(&text::kebab(heading), &names).into_iter().find(|near| names.contains(near));
                Column::Unknown(near.map_or_else(
                    || {
                        if names.is_empty() {
                            "the command has none".to_owned()
                        } else {
                            format!("the flags are {}", text::listing(&names, 15))
                        }
                    },
                    |near| format!("did you mean {near}?"),
                ))
            }
        };
        self.columns.borrow_mut().entry(heading.to_owned()).or_insert_with(find).clone()
    }

    /// Whether leaving out a field of the reply may surprise: an export's counts and links do not.
    fn is_worth_telling(&self, heading: &str) -> bool {
        let api = &self.order.command.api;
        let is_changeable = |update: &model::Operation| {
            flag_for(&request::flags_of(&**api, update, update.preferred_content()), heading).is_some()
        };
        match &self.order.command.command {
            Command::Derived(resource) => {
                !resource::is_managed(heading) && resource.update.as_deref().is_some_and(is_changeable)
            }
            _ => !resource::is_managed(heading),
        }
    }

    fn as_flags(&self, cells: Vec<(String, Cell)>) -> Result<Vec<GivenFlag>> {
        let (flags, mut given, mut faults) =
            (self.order.command.command.flags(&self.order.command.api), Vec::new(), Vec::new());
        let has_decimal_comma = matches!(self.table.layout, Layout::Cells { separator: b';', .. });
        for (heading, cell) in cells {
            let is_null = matches!(cell, Cell::Json(Value::Null));
            let flag = match self.column(&flags, &heading) {
                Column::Replied | Column::Unknown(_) if is_null => continue,
                Column::Flag(name) => flag_for(&flags, &name),
                Column::Replied => {
                    self.passed_over.borrow_mut().insert(heading);
                    continue;
                }
                Column::Unknown(hint) => {
                    faults.push(format!("the column {heading:?} is no flag ({hint})").into());
                    continue;
                }
            };
            let Some(flag) =
                flag.filter(|flag| !is_null || flag.location == Location::Body && self.changes_what_exists())
            else {
                continue;
            };
            // An export has whole records where a write takes their ids.
            let as_taken = |value: &Value| Typed::Json(coerce::as_reference(&flag.view(), value));
            let holds_records = |text: &str| {
                json::looks_structured(text)
                    && text.contains('{')
                    && (!flag.view().types().contains(&model::schema::Type::String)
                        || self.related.contains(&text::squash(&heading)))
            };
            let value = match &cell {
                Cell::Text(text) if holds_records(text) => json::parse(text).map(|value| as_taken(&value)),
                Cell::Text(text) => cells::read(&flag, text, has_decimal_comma, &self.now).map(Typed::Joined),
                Cell::Json(Value::Number(number)) if flag.view().types() == [model::schema::Type::String] => {
                    Ok(Typed::Joined(number.to_string()))
                }
                Cell::Json(value) => Ok(as_taken(value)),
            };
            match value {
                Ok(value) => given.push(GivenFlag { name: flag.name.clone(), value }),
                Err(cause) => faults.push(format!("column {heading:?}: {cause}").into()),
            }
        }
        if !faults.is_empty() {
            return Err(Error::of_faults(crate::error::Kind::InvalidInput, faults));
        }
        let is_replaced = |of_line: &GivenFlag| {
            let name = flag_for(&flags, &of_line.name).map_or(of_line.name.clone(), |flag| flag.name);
            let covers = |own: &GivenFlag| {
                text::kebab(&name) == text::kebab(&own.name) || name.starts_with(&format!("{}.", own.name))
            };
            given.iter().any(covers)
        };
        let of_line: Vec<_> = self.order.input.flags.iter().filter(|of_line| !is_replaced(of_line)).cloned().collect();
        Ok([of_line, given].concat())
    }

    /// A raw call has no flags: a column fills a `{placeholder}`, or else the body of a write or the query of a read.
    fn as_raw(&self, method: &str, path: &str, cells: Vec<(String, Cell)>) -> Result<Input> {
        let mut input = Input { converts_data: true, ..self.order.input.clone() };
        let no_files = |_: &str, _| Err(Error::input("beside rows, the body is given on the line itself"));
        let mut body =
            request::read_structured(crate::error::Control::Data, &input.data, &no_files)?.unwrap_or_default();
        for (heading, cell) in cells {
            let value = match cell {
                Cell::Text(text) => text.into(),
                Cell::Json(Value::Null) if !method.eq_ignore_ascii_case("PATCH") => continue,
                Cell::Json(value) => value,
            };
            match model::placeholders(path).find(|name| text::squash(name) == text::squash(&heading)) {
                Some(name) => drop(input.params.insert(name.to_owned(), value)),
                None if ["POST", "PUT", "PATCH"].contains(&method.to_ascii_uppercase().as_str()) => {
                    json::set(&mut body, &heading, value)
                }
                None => drop(input.params.insert(heading, value)),
            }
        }
        Ok(Input { data: if body.is_null() { Data::None } else { Data::Value(body) }, ..input })
    }
}

impl Source for Rows {
    fn count(&self) -> usize {
        self.table.len()
    }

    fn unit(&self) -> &'static str {
        "row"
    }

    fn number(&self, index: usize) -> usize {
        index + 1
    }

    fn place(&self, index: usize) -> String {
        let line = self.table.line(index).filter(|line| *line != index + 1);
        format!("{}{}", index + 1, line.map(|line| format!(" (line {line})")).unwrap_or_default())
    }

    fn item(&self, shared: &Shared, index: usize) -> Result<Item> {
        let cells = self.table.row(index)?;
        let known_id = cells.iter().find(|(heading, _)| text::squash(heading) == "id").map(|(_, cell)| match cell {
            Cell::Text(id) => id.trim().into(),
            Cell::Json(id) => id.clone(),
        });
        let input = match &self.order.command.command {
            Command::Raw { method, path } => self.as_raw(method, path, cells)?,
            _ => Input { flags: self.as_flags(cells)?, ..self.order.input.clone() },
        };
        let digest = shared.key.map(|_| files::digest([format!("{input:?}")])).unwrap_or_default();
        let mut order = Order { input, ..self.order.clone() };
        (order.controls.key, order.controls.known_id) = (None, known_id.filter(|id: &Value| !id.is_null()));
        Ok(Item { id: Value::Null, digest, order })
    }

    fn advice(&self) -> Hint {
        "Correct those rows and run the same command. --help shows what each column takes.".into()
    }

    fn spelling<'a>(&'a self, shared: &'a Shared) -> Words<'a> {
        Words { command_line: shared.command_line, columns: Some(&self.headings) }
    }

    fn is_desired_state(&self) -> bool {
        matches!(&self.order.command.command, Command::Derived(resource) if !resource.is_edit())
    }

    fn listings(&self) -> Listings {
        if self.is_brief && self.is_desired_state() { Listings::lean() } else { Listings::default() }
    }

    fn shown(&self, mut result: Value) -> Value {
        match (&self.order.command.command, self.is_brief) {
            (Command::Derived(_), true) if result.get("resource").is_some() => {
                result["resource"] = brief::record(&result["resource"])
            }
            (_, true) if !self.order.settings.mode.is_dry() => result = brief::record(&result),
            _ => {}
        }
        result
    }

    fn notice(&self) -> Option<Notice> {
        if self.table.len() == 0 {
            return Some(Notice::new(NoticeKind::Omitted, "the file has no rows, so nothing was sent"));
        }
        let passed_over = self.passed_over.borrow();
        let headings: Vec<&String> = passed_over.iter().filter(|heading| self.is_worth_telling(heading)).collect();
        let message =
            format!("this command does not take {}, so those columns were not sent", text::listing(&headings, 8));
        (!headings.is_empty()).then(|| Notice::new(NoticeKind::Omitted, message))
    }
}
