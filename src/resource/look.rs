//! Looks for the resource that a create would make, so that runs at once on one machine make it once.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::key::{self, Key};
use super::listing::{Listing, Listings, Selection};
use super::update::Current;
use super::{Resource, shape};
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::files::Durability;
use crate::model::{self, Call};
use crate::pipeline::{Journal, Session, Watcher};
use crate::{json, parallel, text};

/// How long a list may take to show what was made, in seconds.
const LAG: i64 = 60;

/// A create that was begun or made.
#[derive(Serialize, Deserialize)]
struct Made {
    /// Unix seconds.
    at: i64,
    /// The plain fields by which it can be read.
    #[serde(default)]
    record: Value,
    /// Where the server has spelled the key otherwise: the key that it was given.
    #[serde(default)]
    asked: Option<String>,
}

pub struct Look<'a> {
    session: &'a Session,
    resource: &'a Resource,
    create: &'a Call,
    /// The create's fields, and the known id where the resource is looked for by that.
    wanted: Value,
    known_id: Option<&'a Value>,
    /// `None` where the create's own path names the resource.
    pub key: Option<Key>,
    list: Option<Call>,
    listings: Option<&'a Listings>,
    listing: Arc<Mutex<Option<Listing>>>,
}

pub enum Found {
    One(Value),
    /// It is not there, and no other run on this machine makes it while the claim is held.
    None(Claim),
}

pub struct Claim(Option<Journal>);

impl<'a> Look<'a> {
    pub fn new(
        session: &'a Session,
        resource: &'a Resource,
        create: &'a Call,
        match_on: &[String],
        known_id: Option<&'a Value>,
        listings: Option<&'a Listings>,
    ) -> Result<Self> {
        let rule = create.operation.resource.as_ref().map(|rule| &rule.key[..]).filter(|_| match_on.is_empty());
        let noun = model::last_noun(&create.operation.path)
            .last()
            .map(|noun| text::singular(noun).into_owned())
            .unwrap_or_default();
        let by_get = resource
            .get
            .as_ref()
            .filter(|_| resource.list.is_none())
            .and_then(|get| model::placeholders(&get.path).last());
        let by_get = by_get.map(|name| [name.to_owned()]);
        let chosen = by_get.as_ref().map_or(rule.unwrap_or(match_on), |name| &name[..]);
        let mut wanted = create.fields().clone();
        if let Some(id) = known_id.filter(|_| chosen.iter().any(|field| field == "id")) {
            wanted["id"] = id.clone();
        }
        let key = (create.operation.method != "PUT" || resource.list.is_some())
            .then(|| Key::of(&wanted, chosen, &noun))
            .transpose()?;
        let list = resource
            .list
            .as_ref()
            .map(|list| resource.beside(session, create, list, json::Object::new()))
            .transpose()?;
        let name = (list.as_ref().map(|list| session.fingerprint(list)).transpose()?, &key, &session.settings.profile);
        let listing = listings.map(|listings| listings.slot(&name)).unwrap_or_default();
        Ok(Self { session, resource, create, wanted, known_id, key, list, listings, listing })
    }

    /// The calls that look.
    pub fn reads(&self) -> Result<Vec<Call>> {
        match &self.list {
            Some(list) => {
                super::listing::calls(self.session, list).iter().map(|call| self.session.first_page(call)).collect()
            }
            None => Ok(self.resource.reads_of(self.session, self.create, &self.wanted).into_iter().take(1).collect()),
        }
    }

    /// What tells the wanted resource from every other.
    pub fn identity(&self) -> Result<String> {
        let key = self.key.as_ref().map(|key| format!("{:?} {}", key.paths, key.identity(&self.wanted)));
        Ok(format!("{} {}", self.session.url_of(self.create)?, key.unwrap_or_default()))
    }

    pub fn describe(&self) -> String {
        self.key.as_ref().map_or_else(|| "this path".to_owned(), |key| key.describe(&self.wanted))
    }

    /// The one record with the wanted key, as it is now.
    pub fn read(&self, record: &Value, watcher: &mut dyn Watcher) -> Result<Option<Current<'a>>> {
        for get in self.resource.reads_of(self.session, self.create, record) {
            let current = match Current::read(self.session, self.resource, get, watcher) {
                Err(error) if error.kind == Kind::NotFound => continue,
                current => current?,
            };
            // A read by the wrong one of a record's ids may well give another resource.
            let is_same = |key: &Key| {
                key.matches(&current.resource, record)
                    || !key.paths.iter().any(|path| json::find(&current.resource, path).is_some())
            };
            if self.key.as_ref().is_none_or(is_same) {
                return Ok(Some(current));
            }
        }
        Ok(None)
    }

    /// Every record with the wanted key. With `is_fresh`, an earlier line's listing will not do.
    pub fn matches(&self, is_fresh: bool, watcher: &mut dyn Watcher) -> Result<Vec<Value>> {
        let body = &self.wanted;
        let (Some(list), Some(key)) = (&self.list, &self.key) else {
            return Ok(self.read(body, watcher)?.map(|current| current.resource).into_iter().collect());
        };
        let mut slot = parallel::lock(&self.listing);
        let listing = match slot.take().filter(|_| !is_fresh) {
            Some(listing) => slot.insert(listing),
            None => {
                let (written, row) = (Resource::body(self.session, self.create), self.resource.listed(self.session));
                let is_key_described = key.paths.iter().all(|path| row.properties().contains_key(path.as_str()));
                let (only_for, is_lean) =
                    (self.listings.is_none().then_some(body), self.listings.is_some_and(|all| all.are_lean));
                slot.insert(Listing::take(
                    self.session,
                    list,
                    &Selection { key, written: &written, only_for, is_lean, is_key_described },
                    watcher,
                )?)
            }
        };
        let (exact, near): (Vec<_>, Vec<_>) =
            listing.near(key, body).into_iter().partition(|record| key.matches(record, body));
        self.unless_in_doubt(key, exact, near)
    }

    /// A record that is nearly the wanted one is neither changed nor doubled on a guess.
    fn unless_in_doubt(&self, key: &Key, exact: Vec<Value>, near: Vec<Value>) -> Result<Vec<Value>> {
        let body = &self.wanted;
        let is_named_alike = |record: &&Value| {
            key.name.as_ref().is_some_and(|name| key::value_at(record, name) == key::value_at(body, name))
        };
        let found: Vec<Value> =
            if exact.is_empty() { near.iter().filter(is_named_alike).cloned().collect() } else { exact };
        let (same, doubtful): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|record| key.doubt(record, body).is_none());
        let (name, by_case) =
            (key.name.as_ref().unwrap_or(&key.paths[0]), near.first().filter(|_| !key.is_chosen && key.name.is_none()));
        let (what, paths) =
            match (doubtful.first().and_then(|record| Some((record, key.doubt(record, body)?))), by_case) {
                _ if !same.is_empty() => return Ok(same),
                (Some((record, path)), _) => (
                    format!("the same {name} and the {path} {}", key::value_at(record, &path)),
                    vec![name.clone(), path],
                ),
                (None, Some(record)) => {
                    (format!("the {}, spelled a little otherwise", key.describe(record)), vec![name.clone()])
                }
                (None, None) => return Ok(same),
            };
        let both = crate::error::Phrase::join(paths.iter().map(|path| Control::MatchOn.set_to(path)), " ");
        let to_change = if paths.len() > 1 {
            phrase!("To change that one, add ", Control::MatchOn.set_to(name), ". ")
        } else {
            phrase!("To use that one, spell the {name} as it does. ")
        };
        Err(Error::new(
            Kind::Conflict,
            format!("one exists with {what}, which may or may not be the one meant; nothing was written"),
        )
        .suggest(phrase!(to_change, "To make another, add ", both, ".")))
    }

    fn only(&self, mut found: Vec<Value>) -> Result<Option<Value>> {
        if found.len() < 2 {
            return Ok(found.pop());
        }
        let ids: Vec<String> = found.iter().filter_map(|record| record.get("id")).map(json::to_text).collect();
        let ids = if ids.is_empty() { String::new() } else { format!(" (ids {})", text::listing(&ids, 5)) };
        Err(Error::new(Kind::Conflict, format!("{} have {}{ids}; nothing was written", found.len(), self.describe()))
            .suggest(phrase!(
                "Look by more fields with ",
                Control::MatchOn.set_to("FIELD"),
                ", or remove the duplicates."
            )))
    }

    /// With `may_write`, a resource that is not there is claimed. With `takes_any`, several count as one.
    pub fn find(&self, may_write: bool, takes_any: bool, watcher: &mut dyn Watcher) -> Result<Found> {
        let (started, most) = (self.session.clock().unix_now(), if takes_any { 1 } else { usize::MAX });
        let one = |is_fresh, watcher: &mut dyn Watcher| {
            self.only(self.matches(is_fresh, watcher)?.into_iter().take(most).collect())
        };
        let found = one(false, watcher);
        match found {
            Ok(Some(record)) => return Ok(Found::One(record)),
            Err(error) if !may_write || error.kind != Kind::Conflict => return Err(error),
            Ok(None) if !may_write => return self.check_not_renamed().map(|()| Found::None(Claim(None))),
            _ => {}
        }
        let (journal, earlier) =
            Journal::open::<Made>(Journal::path(&self.session.home.paths, ["ensure", &self.identity()?]))?;
        let looked_at = parallel::lock(&self.listing).as_ref().map_or(started, |listing| listing.taken_at);
        let is_recent = earlier.last().is_some_and(|made| made.at >= looked_at - LAG);
        let is_own =
            |made: &&Made| made.asked.as_ref().map_or(is_recent && found.is_ok(), |asked| *asked == self.describe());
        if let Some(made) = earlier.last().filter(is_own).filter(|made| !made.record.is_null()) {
            let mut record = self.wanted.clone();
            json::extend(&mut record, made.record.clone());
            if let Some(current) = self.read(&record, watcher)? {
                return Ok(Found::One(current.resource));
            }
        }
        found?;
        if let Some(record) = is_recent.then(|| one(true, watcher)).transpose()?.flatten() {
            return Ok(Found::One(record));
        }
        self.check_not_renamed().map(|()| Found::None(Claim(Some(journal))))
    }

    /// An exported row whose name is new, and whose id is not, may be a renaming or a copy from another server.
    fn check_not_renamed(&self) -> Result<()> {
        let is_taken = |id: &&Value| parallel::lock(&self.listing).as_ref().is_some_and(|listing| listing.has_id(id));
        let Some(id) = self.known_id.filter(is_taken) else { return Ok(()) };
        let message =
            format!("none has {}, and the id {} is another's; nothing was written", self.describe(), json::to_text(id));
        Err(Error::new(Kind::Conflict, message).suggest(phrase!(
            "To change that one, add ",
            Control::MatchOn.set_to("id"),
            ". To make a new one, leave out its id."
        )))
    }

    /// Keeps the shared listing true after a write.
    pub fn note(&self, before: Option<&Value>, after: &Value) {
        if let (Some(listing), Some(key)) = (&mut *parallel::lock(&self.listing), &self.key) {
            before.into_iter().for_each(|before| listing.remove(key, before));
            // The rows of one file have different keys, so none of them looks for what another has written.
            if !self.listings.is_some_and(|all| all.are_lean) {
                listing.add(key, after);
            }
        }
    }
}

impl Claim {
    /// Records that the create is about to be sent, or with its `resource` that it has been.
    pub fn record(&mut self, look: &Look, resource: &Value) -> Result<()> {
        let is_id = |(key, value): &(&String, &Value)| {
            let is_named_so =
                shape::is_managed(key) || ["uuid", "uid", "sid", "number", "slug", "pk"].contains(&key.as_str());
            is_named_so && !json::is_blank(value) && !value.is_object()
        };
        let ids = resource
            .is_object()
            .then(|| json::fields(resource).filter(is_id).map(|(key, id)| (key.clone(), id.clone())).collect());
        let mut made = Made { at: look.session.clock().unix_now(), record: ids.unwrap_or_default(), asked: None };
        if let Some(key) = look.key.as_ref().filter(|key| resource.is_object() && !key.matches(resource, &look.wanted))
        {
            key.paths.iter().for_each(|path| json::set(&mut made.record, path, key::value_at(resource, path)));
            made.asked = Some(look.describe());
        }
        self.0.iter_mut().try_for_each(|journal| journal.append(&made, Durability::Cached))
    }
}
