//! Every resource of a list, past its default filters, indexed by key.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::key::Key;
use super::shape;
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::model::schema::{Type, View};
use crate::model::{Call, Location, NoticeKind, PageLimits};
use crate::pipeline::repeat::digest;
use crate::pipeline::{Session, Watcher};
use crate::request::{self, Flag};
use crate::{json, parallel, text};

/// The listings that the lines of one batch share, by their URL and key.
#[derive(Default)]
pub struct Listings {
    all: Mutex<HashMap<u64, Arc<Mutex<Option<Listing>>>>>,
    /// Whether a record may be cut down to what identifies it and can be written.
    pub are_lean: bool,
}

impl Listings {
    pub fn lean() -> Self {
        Self { are_lean: true, ..Self::default() }
    }

    pub fn slot(&self, name: &impl std::hash::Hash) -> Arc<Mutex<Option<Listing>>> {
        Arc::clone(parallel::lock(&self.all).entry(digest(name)).or_default())
    }

    /// After a write of another kind, none of them can be trusted.
    pub fn forget(&self) {
        parallel::lock(&self.all).clear();
    }
}

pub struct Listing {
    /// Unix seconds.
    pub taken_at: i64,
    /// As JSON, which takes a fraction of the memory.
    records: Vec<Box<str>>,
    by_key: HashMap<u64, Vec<u32>>,
    ids: HashSet<u64>,
}

/// The digests under which a record or a wanted body is filed.
fn digests(key: &Key, record: &Value) -> impl Iterator<Item = u64> {
    std::iter::once(&key.paths[..])
        .chain(key.name.as_ref().map(std::slice::from_ref))
        .map(move |paths| digest(&(paths, Key::digest(paths, record))))
}

/// The values of one of a list's filters under which it shows everything, each in a call of its own.
fn widenings(flag: &Flag) -> Vec<Value> {
    const HIDDEN: [&str; 10] = [
        "archived",
        "closed",
        "inactive",
        "disabled",
        "hidden",
        "completed",
        "draft",
        "drafts",
        "expired",
        "suspended",
    ];
    const MOST_STATES: usize = 12;
    let (words, view) = (text::words(flag.wire), flag.view());
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let about = text::words(view.text("description"));
    let has_default = view.get("default").is_some() || about.iter().any(|word| word.starts_with("default"));
    let (values, is_state) =
        (flag.values(), matches!(&words[..], [only] if ["state", "status"].contains(&&*text::singular(only))));
    let everything = values.iter().find(|value| ["all", "any"].contains(&json::to_text(value).to_lowercase().as_str()));
    let each =
        |value: &Value| if view.types() == [Type::Array] { Value::from(vec![value.clone()]) } else { value.clone() };
    match everything {
        _ if flag.is_switch()
            && (words == ["all"] || has(&["include", "show", "with"]) && (has(&HIDDEN) || has(&["all"]))) =>
        {
            vec![true.into()]
        }
        _ if flag.is_switch() && words.len() < 3 && has(&["exclude", "hide"]) && has(&HIDDEN) => vec![false.into()],
        _ if flag.is_switch() && words.len() < 3 && (has(&HIDDEN) || has(&["active", "enabled"]) && has_default) => {
            vec![false.into(), true.into()]
        }
        Some(all)
            if is_state
                || has_default && has(&["filter", "type", "visibility", "scope", "archived", "state", "status"]) =>
        {
            vec![each(all)]
        }
        None if is_state && values.is_empty() && about.contains(&"all".to_owned()) && has_default => {
            vec![each(&"all".into())]
        }
        None if is_state && has_default && values.len() <= MOST_STATES => values
            .into_iter()
            .filter(|value| !json::to_text(value).to_lowercase().contains("delet"))
            .map(each)
            .collect(),
        _ => Vec::new(),
    }
}

/// The calls that together show every resource.
pub fn calls(session: &Session, list: &Call) -> Vec<Call> {
    const MOST_CALLS: usize = 32;
    let flags = request::flags_of(&*session.api, &list.operation, list.operation.preferred_content());
    let mut calls = vec![list.clone()];
    for flag in flags.iter().filter(|flag| {
        matches!(flag.location, Location::Query | Location::Body) && list.get(flag.location, flag.wire).is_none()
    }) {
        let values = widenings(flag);
        let with = |call: &Call, value: &Value| {
            let mut call = call.clone();
            call.set(flag.location, flag.wire, value.clone());
            call
        };
        if !values.is_empty() && calls.len() * values.len() <= MOST_CALLS {
            calls = calls.iter().flat_map(|call| values.iter().map(|value| with(call, value))).collect();
        }
    }
    calls
}

/// What of a listing is kept.
pub struct Selection<'a> {
    pub key: &'a Key,
    /// The schema of the body that makes one.
    pub written: &'a View<'a>,
    /// The one body that it is for, unless it is shared.
    pub only_for: Option<&'a Value>,
    pub is_lean: bool,
    /// Whether a row is described as having the key, so that one which lacks it has it unset.
    pub is_key_described: bool,
}

impl Selection<'_> {
    fn kept(&self, mut record: Value) -> Value {
        if let Some(fields) = record.as_object_mut().filter(|_| self.is_lean) {
            let written = self.written.properties();
            let is_referred = |key: &str| {
                written.keys().any(|own| text::squash(own).starts_with(&*text::singular(&text::squash(key))))
            };
            fields.retain(|key, value| {
                is_referred(key)
                    || !value.is_object() && !value.is_array() && json::to_text(value).len() <= 40
                    || key == "owner"
            });
        }
        record
    }
}

impl Listing {
    pub fn has_id(&self, id: &Value) -> bool {
        self.ids.contains(&digest(&json::to_text(id)))
    }

    /// A list that is not proven whole is an error, since what it lacks may be what is looked for.
    pub fn take(session: &Session, list: &Call, selection: &Selection, watcher: &mut dyn Watcher) -> Result<Self> {
        let mut listing = Self {
            taken_at: session.clock().unix_now(),
            records: Vec::new(),
            by_key: HashMap::new(),
            ids: HashSet::new(),
        };
        let wanted: Option<Vec<u64>> = selection.only_for.map(|body| digests(selection.key, body).collect());
        let mut shows_key = selection.is_key_described.then_some(true);
        let unproven = |error: Error| match error.kind {
            Kind::Incomplete => error
                .within("nothing was written, since the list did not come whole")
                .suggest("Run the same command again. If the list never comes whole, describe it with x-ocli-paging."),
            _ => error.within("looking for the resource"),
        };
        for call in calls(session, list) {
            let mut pages = session.pages(&call, PageLimits::default()).map_err(unproven)?;
            while let Some(page) = pages.next_page(watcher).map_err(unproven)? {
                for item in page.items {
                    let inner =
                        shape::locate(&item, selection.written).iter().fold(&item, |value, key| &value[key]).clone();
                    let record = shape::wrapped(inner, selection.written);
                    let has =
                        |path: &String| json::find(&record, path).is_some() || shape::referred(&record, path).is_some();
                    shows_key = Some(
                        shows_key == Some(true)
                            || selection.key.paths.iter().all(has)
                            || selection.key.name.iter().any(has),
                    );
                    let is_wanted = wanted
                        .as_ref()
                        .is_none_or(|wanted| digests(selection.key, &record).any(|own| wanted.contains(&own)));
                    // Two calls may both give a record, and two records may look the same.
                    if record.get("id").is_none_or(|id| listing.ids.insert(digest(&json::to_text(id)))) && is_wanted {
                        listing.add(selection.key, &selection.kept(record));
                    }
                }
            }
            if let Some(notice) = pages.notice().filter(|notice| notice.kind == NoticeKind::MorePages) {
                return Err(unproven(Error::new(Kind::Incomplete, notice.message)));
            }
        }
        if shows_key == Some(false) {
            let message = format!(
                "the list does not show {}, so nothing can be found by it; nothing was written",
                selection.key.paths.join(" and ")
            );
            return Err(Error::usage(message)
                .suggest(phrase!("Look by a field that it shows: ", Control::MatchOn.set_to("FIELD"))));
        }
        Ok(listing)
    }

    pub fn add(&mut self, key: &Key, record: &Value) {
        let position = self.records.len() as u32;
        self.records.push(record.to_string().into());
        digests(key, record).for_each(|digest| self.by_key.entry(digest).or_default().push(position));
    }

    /// Takes out a record that has changed.
    pub fn remove(&mut self, key: &Key, record: &Value) {
        let json = record.to_string();
        for digest in digests(key, record) {
            self.by_key.entry(digest).or_default().retain(|position| *self.records[*position as usize] != json);
        }
    }

    /// The records that have the wanted key or name, or nearly.
    pub fn near(&self, key: &Key, body: &Value) -> Vec<Value> {
        let positions: indexmap::IndexSet<&u32> =
            digests(key, body).filter_map(|digest| self.by_key.get(&digest)).flatten().collect();
        positions.into_iter().filter_map(|position| json::parse(&self.records[*position as usize]).ok()).collect()
    }
}
