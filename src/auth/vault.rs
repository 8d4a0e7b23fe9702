//! Stored credentials. Each is one owner-only file, replaced whole. Where the system has a keyring,
//! the file is sealed with a short key kept there: tokens outgrow what some keyrings hold, and a
//! refresh then changes only the file.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Credentials;
use super::keys::{KeyringFault, new_key, seal, unseal, with_keyring};
use crate::config::{Paths, Profile};
use crate::error::{Error, Kind, Phrase, Result, Task, phrase};
use crate::files::{self, Durability};

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    User,
    Bot,
    /// A token made from an app's id and secret in the environment.
    AppToken,
    /// What the profile's `token-command` last printed.
    CommandToken,
    /// A login that has begun.
    Pending,
}

impl Slot {
    pub const ALL: [Self; 5] = [Self::User, Self::Bot, Self::AppToken, Self::CommandToken, Self::Pending];

    fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Bot => "bot",
            Self::AppToken => "app-token",
            Self::CommandToken => "command-token",
            Self::Pending => "pending",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Store {
    Keyring,
    File,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u64,
    store: Store,
    /// The keyring entry that holds the key. It is written down so that the home folder can be moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    /// The credentials with their secrets masked, for dry runs and `auth status`.
    outline: Credentials,
    /// Where it may be sent. The first release recorded none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<String>,
    /// JSON as it is, or with a key, its sealed bytes in Base64.
    content: Value,
}

pub struct Vault {
    folder: PathBuf,
    profile: String,
    label: String,
    wanted: Option<Store>,
}

pub(super) fn log_in_again() -> Phrase {
    phrase!("Log in to this API again: ", Task::ExplainLogin)
}

pub(super) fn failure(message: impl Into<Phrase>) -> Error {
    Error::new(Kind::CredentialStore, message.into())
}

fn unwritable(cause: serde_json::Error) -> Error {
    failure(format!("cannot encode the credential: {cause}"))
}

impl Vault {
    pub fn new(paths: &Paths, api: &str, profile: &Profile) -> Self {
        let wanted = profile.text("credential-store").and_then(|name| serde_json::from_value(name.into()).ok());
        Self {
            folder: Self::folder(paths, api),
            profile: profile.name.clone(),
            label: format!("{api}/{}", profile.name),
            wanted,
        }
    }

    fn folder(paths: &Paths, api: &str) -> PathBuf {
        paths.state.join("credentials").join(api)
    }

    /// Forgets every profile's credentials. A key that cannot be removed now opens nothing.
    pub fn remove_api(paths: &Paths, api: &str) -> Result<()> {
        for file in std::fs::read_dir(Self::folder(paths, api)).into_iter().flatten().flatten() {
            Self::remove_file(&file.path())?;
        }
        Ok(())
    }

    fn file(&self, slot: Slot) -> PathBuf {
        self.folder.join(format!("{}.{}.json", self.profile, slot.name()))
    }

    /// Where the loopback listener of a login leaves what it caught.
    pub fn callback_file(&self) -> PathBuf {
        self.folder.join(format!("{}.callback", self.profile))
    }

    /// A file that cannot be looked at counts as there, so that reading it reports why.
    pub fn holds(&self, slot: Slot) -> bool {
        self.file(slot).try_exists().unwrap_or_else(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied)
    }

    /// To be held while changing anything.
    pub fn lock(&self) -> Result<File> {
        files::lock(&self.folder.join(format!("{}.lock", self.profile)))
            .map_err(|error| error.into_kind(Kind::CredentialStore))
    }

    fn record(path: &Path) -> Result<Option<Record>> {
        let Some(bytes) = files::read_if_present(path).map_err(|error| error.into_kind(Kind::CredentialStore))? else {
            return Ok(None);
        };
        files::parse_versioned(path, &bytes, VERSION)?.map(Some).ok_or_else(|| Self::damaged(path))
    }

    fn damaged(path: &Path) -> Error {
        failure(format!("{} is damaged", path.display())).suggest(log_in_again())
    }

    pub fn outline(&self, slot: Slot) -> Result<Option<(Store, Credentials)>> {
        Ok(Self::record(&self.file(slot))?.map(|record| (record.store, record.outline)))
    }

    pub fn load<T: DeserializeOwned>(&self, slot: Slot) -> Result<Option<T>> {
        let path = self.file(slot);
        let Some(record) = Self::record(&path)? else { return Ok(None) };
        let content = match &record.key {
            Some(name) => {
                unseal(&with_keyring(name, keyring::Entry::get_password)?, record.content.as_str().unwrap_or_default())
            }
            None => Some(record.content),
        };
        content.and_then(|content| serde_json::from_value(content).ok()).map(Some).ok_or_else(|| Self::damaged(&path))
    }

    /// Stores a new login, in the keyring if there is one, and reads it back.
    pub fn save(
        &self,
        slot: Slot,
        outline: &Credentials,
        content: &impl Serialize,
        origins: Vec<String>,
    ) -> Result<Store> {
        self.remove_leftovers()?;
        let earlier = match Self::record(&self.file(slot)) {
            Err(error) if error.kind != Kind::CredentialStore => return Err(error),
            read => read.ok().flatten().and_then(|record| record.key),
        };
        let mut key = None;
        if self.wanted != Some(Store::File) {
            let name = earlier
                .clone()
                .unwrap_or_else(|| format!("{} {} {}", self.label, slot.name(), uuid::Uuid::new_v4().simple()));
            let fresh = new_key()?;
            let kept = with_keyring(&name, move |entry| match entry.get_password() {
                Err(keyring::Error::NoEntry) => entry.set_password(&fresh).and_then(|()| entry.get_password()),
                found => found,
            });
            match kept {
                Ok(secret) => key = Some((name, secret)),
                Err(KeyringFault::Absent(_) | KeyringFault::NoEntry) if self.wanted.is_none() => {}
                Err(fault) => return Err(fault.into()),
            }
        }
        self.write(slot, key, outline, content, origins)
    }

    pub fn origins(&self, slot: Slot) -> Option<Vec<String>> {
        Some(Self::record(&self.file(slot)).ok()??.origins)
    }

    /// A login that is damaged goes nowhere, and is left as it is.
    pub fn set_origins(&self, slot: Slot, origins: Vec<String>) -> Result<()> {
        let Ok(Some(record)) = Self::record(&self.file(slot)) else { return Ok(()) };
        self.put(slot, &Record { origins, ..record })
    }

    /// Removes what a login that was killed left half written.
    pub fn remove_leftovers(&self) -> Result<()> {
        Slot::ALL.iter().try_for_each(|slot| files::remove_leftovers(&self.file(*slot)))
    }

    /// Stores a renewed token in the same way as the one before it.
    pub fn rewrite(&self, slot: Slot, outline: &Credentials, content: &impl Serialize) -> Result<()> {
        let (name, origins) =
            Self::record(&self.file(slot))?.map(|record| (record.key, record.origins)).unwrap_or_default();
        let key = name
            .map(|name| with_keyring(&name, keyring::Entry::get_password).map(|secret| (name, secret)))
            .transpose()?;
        self.write(slot, key, outline, content, origins).map(drop)
    }

    fn write(
        &self,
        slot: Slot,
        key: Option<(String, String)>,
        outline: &Credentials,
        content: &impl Serialize,
        origins: Vec<String>,
    ) -> Result<Store> {
        let plain = serde_json::to_value(content).map_err(unwritable)?;
        let (store, content) = match &key {
            Some((_, secret)) => (Store::Keyring, seal(secret, plain.to_string().into_bytes())?.into()),
            None => (Store::File, plain),
        };
        let record = Record {
            version: VERSION,
            store,
            key: key.map(|(name, _)| name),
            outline: outline.clone(),
            origins,
            content,
        };
        self.put(slot, &record).map(|()| store)
    }

    fn put(&self, slot: Slot, record: &Record) -> Result<()> {
        let (path, bytes) = (self.file(slot), serde_json::to_vec(record).map_err(unwritable)?);
        files::replace(&path, &[&bytes], Durability::Stored).map_err(|error| error.into_kind(Kind::CredentialStore))?;
        if files::read_if_present(&path)? == Some(bytes) {
            Ok(())
        } else {
            Err(failure(format!("{} did not keep what was written", path.display())))
        }
    }

    pub fn remove(&self, slot: Slot) -> Result<()> {
        Self::remove_file(&self.file(slot))
    }

    fn remove_file(path: &Path) -> Result<()> {
        let key = Self::record(path).ok().flatten().and_then(|record| record.key);
        files::remove_if_present(path)?;
        if let Some(name) = key {
            let _ = with_keyring(&name, keyring::Entry::delete_credential);
        }
        Ok(())
    }
}
