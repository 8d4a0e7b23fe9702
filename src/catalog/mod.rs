//! Opens APIs, and finds, lists and searches their commands. It reads only the index, which it
//! rebuilds without a word when that is missing, stale or damaged.

pub mod available;
mod changes;
pub mod discovery;
mod index;
mod job_reads;
mod pairing;
pub mod registry;
mod routes;
pub mod search;
mod snapshot;
mod source;
mod store;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use index::{Entry, Group};
pub use source::{Download, Fetch, Source, remembering};

use crate::bundle::{self, BUILT_IN_API};
use crate::config::Home;
use crate::error::{Error, Result, Task, phrase};
use crate::files::{self, Durability};
use crate::model::schema::Schemas;
use crate::model::{Finding, Info, Operation, Samples};
use crate::text;
use index::Head;
use snapshot::Snapshot;
use source::{LiveReader, Stamp};
use store::Store;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    BuiltIn,
    Registered,
    /// Given with `--spec`, and without a name.
    Unregistered,
}

type Rebuild = Box<dyn Fn() -> Result<Vec<u8>> + Send + Sync>;

pub struct Api {
    /// Empty when it is unregistered.
    pub name: String,
    pub standing: Standing,
    pub source: String,
    pub info: Arc<Info>,
    /// What its index was made from.
    stamps: Vec<Stamp>,
    index_file: PathBuf,
    store: Store,
    rebuild: Rebuild,
    rebuilt: OnceLock<Result<Store>>,
    shared: FrozenMap<String, Box<Option<Value>>>,
}

fn unreadable_index() -> Error {
    Error::failed("the index cannot be read even after it was rebuilt")
}

/// Keeps a new index for later calls. Where that fails, as in a read-only home, it still serves this one.
fn keep(index_file: &std::path::Path, bytes: Vec<u8>) -> Result<Store> {
    if let Err(cause) = files::replace(index_file, &[&bytes], Durability::Cached) {
        tracing::info!("the index is not cached: {cause}");
    }
    Store::in_memory(bytes).map_err(|_| unreadable_index())
}

fn head(store: &Store) -> Option<Head> {
    serde_json::from_slice(&store.get(index::HEAD).ok()??).ok()
}

impl Api {
    /// Opens a registered API, or the built-in one.
    pub fn open(home: &Home, name: &str) -> Result<Arc<Self>> {
        home.check_trusted(name)?;
        let (file, index_file) = (registry::snapshot_file(home, name), registry::index_file(home, name));
        if registry::is_registered(home, name) {
            let stamps = vec![Stamp::of_file(&file)];
            let cached = Store::open(&index_file)
                .and_then(|store| Some((head(&store).filter(|head| head.stamps == stamps)?, store)));
            let rebuild = move || {
                let stamps = vec![Stamp::of_file(&file)];
                let snapshot = Snapshot::read(&file)?;
                Ok(index::build(&snapshot.compile(&snapshot.stored)?, stamps, snapshot.header.source))
            };
            return Self::new(name, Standing::Registered, index_file, cached, Box::new(rebuild));
        }
        if name != BUILT_IN_API {
            return Err(Self::unknown(home, name));
        }
        let index_file = home.paths.cache.join("built-in.index");
        let cached = Store::open(&index_file).and_then(|store| Some((head(&store)?, store)));
        Self::new(name, Standing::BuiltIn, index_file, cached, Box::new(build_built_in))
    }

    /// The error for a name that no API has.
    pub fn unknown(home: &Home, name: &str) -> Error {
        let names = registry::names(home);
        let suggestion = match text::nearest(name, names.iter().map(String::as_str)).first() {
            Some(near) => phrase!("Did you mean {near}? ", Task::ListApis),
            None => Task::AddApi(name.to_owned()).into(),
        };
        Error::usage(format!("no API is named {name:?}; there are {}", text::listing(&names, 10))).suggest(suggestion)
    }

    /// Opens a description without registering it. It is compiled again whenever its source differs.
    pub fn open_source(home: &Home, source: Source, fetch: Fetch) -> Result<Arc<Self>> {
        let index_file =
            home.paths.cache.join("unregistered").join(format!("{}.index", &files::digest([source.to_string()])[..32]));
        let compile = |source: &Source, reader: LiveReader| {
            let mut snapshot = Snapshot::default();
            snapshot.header.entries = reader.entries()?.iter().map(ToString::to_string).collect();
            (snapshot.header.source, snapshot.header.is_directory) = (source.to_string(), source.is_directory());
            let compiled = snapshot.compile(&reader)?;
            Ok(index::build(&compiled, reader.finish(None)?.1, String::new()))
        };
        let reader = LiveReader::new(&source, &home.paths, &fetch);
        let mut cached = Store::open(&index_file).and_then(|store| Some((head(&store)?, store)));
        if let Some((head, _)) = &cached
            && !head
                .stamps
                .iter()
                .try_fold(true, |fresh, stamp| Ok::<_, Error>(fresh && reader.is_unchanged(stamp)?))?
        {
            cached = None;
        }
        if cached.is_none() {
            let store = keep(&index_file, compile(&source, reader)?)?;
            cached = head(&store).map(|head| (head, store));
        }
        if let Some((head, _)) = &mut cached {
            head.source = source.to_string();
        }
        let paths = Arc::clone(&home.paths);
        let rebuild = move || compile(&source, LiveReader::new(&source, &paths, &fetch));
        Self::new("", Standing::Unregistered, index_file, cached, Box::new(rebuild))
    }

    fn new(
        name: &str,
        standing: Standing,
        index_file: PathBuf,
        cached: Option<(Head, Store)>,
        rebuild: Rebuild,
    ) -> Result<Arc<Self>> {
        let (Head { info, source, stamps }, store) = match cached {
            Some(cached) => cached,
            None => {
                let store = keep(&index_file, rebuild()?)?;
                (head(&store).ok_or_else(unreadable_index)?, store)
            }
        };
        let (rebuilt, shared) = (OnceLock::new(), FrozenMap::new());
        Ok(Arc::new(Self {
            name: name.to_owned(),
            standing,
            source,
            info: Arc::new(info),
            stamps,
            index_file,
            store,
            rebuild,
            rebuilt,
            shared,
        }))
    }

    fn bytes(&self, kind: &str, name: &str) -> Result<Option<Vec<u8>>> {
        let key = format!("{kind}{name}");
        if self.rebuilt.get().is_none()
            && let Ok(found) = self.store.get(&key)
        {
            return Ok(found);
        }
        let store = self.rebuilt.get_or_init(|| keep(&self.index_file, (self.rebuild)()?));
        store.as_ref().map_err(Error::clone)?.get(&key).map_err(|_| unreadable_index())
    }

    fn record<T: DeserializeOwned>(&self, kind: &str, name: &str) -> Result<Option<T>> {
        let parse = |bytes: Vec<u8>| {
            serde_json::from_slice(&bytes)
                .map_err(|cause| Error::description(format!("{name} cannot be read: {cause}")))
        };
        self.bytes(kind, name)?.map(parse).transpose()
    }

    /// Whether `other` is the same API, opened with no update in between.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.name, &self.source, &self.stamps) == (&other.name, &other.source, &other.stamps)
    }

    /// The name, for what is stored or configured under it.
    pub fn registered_name(&self) -> Option<&str> {
        (self.standing != Standing::Unregistered).then_some(&self.name)
    }

    pub fn operation(&self, name: &str) -> Result<Option<Arc<Operation>>> {
        Ok(self.record(index::OPERATION, name)?.map(Arc::new))
    }

    /// The names of the operations that have this operationId or once had this name.
    pub fn aliased(&self, alias: &str) -> Result<Vec<String>> {
        Ok(self.record(index::ALIAS, alias)?.unwrap_or_default())
    }

    /// The operation with this dotted name or operationId.
    pub fn find(&self, name: &str) -> Result<Option<Arc<Operation>>> {
        if let Some(operation) = self.operation(name)? {
            return Ok(Some(operation));
        }
        match &self.aliased(name)?[..] {
            [] => Ok(None),
            [only] => self.operation(only),
            several => Err(Error::usage(format!("{name:?} is the operationId of {} operations", several.len()))
                .suggest(format!("Use one of their names: {}.", text::listing(several, 8)))),
        }
    }

    /// The same, or the operation that `METHOD /path` leads to.
    pub fn referred_to(&self, reference: &str) -> Result<Option<Arc<Operation>>> {
        match reference.split_once(' ').filter(|(_, path)| path.starts_with('/')) {
            Some((method, path)) => {
                self.route(method, path.trim())?.first().map_or(Ok(None), |name| self.operation(name))
            }
            None => self.find(reference),
        }
    }

    pub fn samples(&self, operation: &Operation) -> Result<Samples> {
        Ok(self.record(index::SAMPLES, &operation.name)?.unwrap_or_default())
    }

    /// The group with this dotted name. The empty name is the API's top level.
    pub fn group(&self, name: &str) -> Result<Option<Group>> {
        self.record(index::GROUP, name)
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.record(index::LISTING, "")?.unwrap_or_default())
    }

    pub fn findings(&self) -> Result<Vec<Finding>> {
        Ok(self.record(index::FINDINGS, "")?.unwrap_or_default())
    }
}

impl Schemas for Api {
    fn schema(&self, id: &str) -> Option<&Value> {
        let loaded = self.shared.get(id).unwrap_or_else(|| {
            self.shared.insert(id.to_owned(), Box::new(self.record(index::SHARED, id).ok().flatten()))
        });
        loaded.as_ref()
    }
}

fn build_built_in() -> Result<Vec<u8>> {
    let mut snapshot = Snapshot::default();
    for (name, text) in bundle::files(&format!("openapi/{BUILT_IN_API}")) {
        snapshot.stored.documents.extend(format!("built-in:///{name}").parse().ok().map(|url| (url, text.into())));
    }
    snapshot.header.entries = snapshot.stored.documents.keys().map(ToString::to_string).collect();
    let mut compiled = snapshot.compile(&snapshot.stored)?;
    compiled.info.bundles = vec![BUILT_IN_API.to_owned()];
    Ok(index::build(&compiled, Vec::new(), "built in".to_owned()))
}
