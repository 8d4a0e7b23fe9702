//! Writes registered APIs into a project: its file, and copies of what lies outside its folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;

use crate::catalog::Api;
use crate::catalog::registry::{self, Snapshot};
use crate::config::{self, Config, Home, Key, PROJECT_FILE, Parts};
use crate::error::{Error, Kind, Result};
use crate::{files, json, model};

/// Within a project, the folder for the copies.
const COPIES: &str = "ocli";

/// What is to be written, relative to the project's folder.
pub struct Share {
    folder: PathBuf,
    pub files: Vec<(String, Bytes)>,
    /// The settings that are secret or personal.
    pub left_out: Vec<String>,
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

impl Share {
    /// Adds APIs to the project in `folder`, which may be new.
    pub fn plan(home: &Home, folder: &Path, names: &[String]) -> Result<Self> {
        let mut share = Self {
            folder: folder.canonicalize().unwrap_or(folder.to_owned()),
            files: Vec::new(),
            left_out: Vec::new(),
        };
        let mut settings = Vec::new();
        for name in names {
            let parts = json::without_nulls(serde_json::json!(share.parts_of(home, name)?));
            let given = json::fields(&parts).filter(|(_, value)| !value.as_array().is_some_and(Vec::is_empty));
            settings.extend(given.map(|(key, value)| (name, None, key.clone(), value.clone())));
            // A copy no longer tells where it came from.
            let info = Arc::clone(&Api::open(home, name)?.info);
            let origin =
                info.source_url.as_deref().and_then(|url| model::http_url(url).ok()).map(|url| model::origin(&url));
            let needs_origin =
                parts.get("sha256").is_none() && !info.servers.iter().any(|server| server.url.contains("://"));
            settings.extend(
                origin.filter(|_| needs_origin).map(|origin| (name, None, "base-url".to_owned(), origin.into())),
            );
            for (profile, key, value) in home.config.apis.get(name).into_iter().flat_map(|api| api.each()) {
                match share.setting(name, key, value)? {
                    Some(value) => settings.push((name, profile, key.clone(), value)),
                    None => share.left_out.push(format!("{name}.{key}")),
                }
            }
        }
        let text = Config::edited(&folder.join(PROJECT_FILE), |file| {
            if let Some(default) =
                home.config.default_api.as_deref().filter(|default| names.iter().any(|name| name == default))
            {
                file.set_default_api(Some(default));
            }
            settings.iter().for_each(|(name, profile, key, value)| file.set(name, *profile, key, Some(value)));
        })?;
        let is_another =
            |(path, bytes): &&(String, Bytes)| std::fs::read(folder.join(path)).is_ok_and(|there| there != *bytes);
        if let Some((path, _)) = share.files.iter().find(is_another) {
            return Err(Error::new(Kind::Conflict, format!("{path} exists with other content; nothing was written"))
                .suggest("Move it away."));
        }
        share.files.push((PROJECT_FILE.to_owned(), text.into()));
        Ok(share)
    }

    pub fn write(&self) -> Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| {
            let path = self.folder.join(path);
            let made =
                path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, bytes));
            made.map_err(|cause| Error::storage("write", &path, cause))
        })
    }

    /// A file's path within the project: its own, or that of a copy.
    fn place(&mut self, name: &str, path: &Path, bytes: &Bytes) -> String {
        if let Some(within) = path.strip_prefix(&self.folder).ok().filter(|_| path.exists()) {
            return slashed(within);
        }
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        let names = (0..).map(|count| {
            format!("{COPIES}/{name}/{}{own}", if count == 0 { String::new() } else { format!("{count}-") })
        });
        let copy = names.into_iter().find(|copy| self.files.iter().all(|(taken, _)| taken != copy)).unwrap_or_default();
        self.files.push((copy.clone(), bytes.clone()));
        copy
    }

    fn setting(&mut self, name: &str, key: &str, value: &Value) -> Result<Option<Value>> {
        if config::is_personal(key, value)
            || ["token-command", "proxy", "client-cert", "auth.aws-profile"].contains(&key)
        {
            return Ok(None);
        }
        let Some(path) = value.as_str().filter(|_| Key::parse(key).is_ok_and(|key| key.names_a_file())) else {
            return Ok(Some(value.clone()));
        };
        let bytes = Bytes::from(files::read_input(path.as_ref(), 16 << 20)?);
        let holds_key = memchr::memmem::find(&bytes, b"PRIVATE KEY").is_some();
        Ok((!holds_key).then(|| self.place(name, path.as_ref(), &bytes).into()))
    }

    fn parts_of(&mut self, home: &Home, name: &str) -> Result<Parts> {
        let mut parts = Parts::default();
        if registry::is_registered(home, name) {
            let snapshot = registry::snapshot(home, name)?;
            // A URL's query may hold a key.
            let url = model::http_url(&snapshot.header.source).ok();
            let is_public = |url: &url::Url| {
                !url.query_pairs().any(|(name, _)| name == "key" || crate::secret::is_sensitive_name(&name))
            };
            (parts.source, parts.sha256) = match url {
                Some(url) if is_public(&url) => (Some(url.into()), snapshot.digest()),
                Some(_) => (
                    snapshot
                        .stored
                        .documents
                        .values()
                        .next()
                        .map(|bytes| self.place(name, "openapi.yaml".as_ref(), bytes)),
                    None,
                ),
                None => (Some(self.local_source(name, &snapshot)), None),
            };
            parts.overlays =
                snapshot.overlays.iter().map(|(path, bytes)| self.place(name, path.as_ref(), bytes)).collect();
            parts.allow_origins = snapshot.header.allowed_origins;
        }
        let (own, copies) = (home.paths.config.join("shortcuts").join(name), format!("{COPIES}/{name}/shortcuts"));
        for entry in walkdir::WalkDir::new(&own)
            .follow_links(true)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let within = slashed(entry.path().strip_prefix(&own).unwrap_or(entry.path()));
            self.files.push((format!("{copies}/{within}"), files::read_input(entry.path(), 1 << 20)?.into()));
            parts.shortcuts = Some(copies.clone());
        }
        Ok(parts)
    }

    /// The documents keep their places among themselves, since they refer to one another.
    fn local_source(&mut self, name: &str, snapshot: &Snapshot) -> String {
        let source = Path::new(&snapshot.header.source);
        let documents = snapshot.stored.documents.iter().filter(|(url, _)| url.scheme() == "file");
        let documents: Vec<_> = documents.filter_map(|(url, bytes)| Some((url.to_file_path().ok()?, bytes))).collect();
        let holds_all = |folder: &Path| {
            source.starts_with(folder) && documents.iter().all(|(path, _)| path.starts_with(folder) && path != folder)
        };
        let is_within = holds_all(&self.folder) && source.exists();
        let top = if is_within {
            self.folder.clone()
        } else {
            source.ancestors().find(|folder| holds_all(folder)).unwrap_or(source).to_owned()
        };
        let start = if is_within { PathBuf::from(".") } else { Path::new(COPIES).join(name).join("description") };
        let placed = |path: &Path| {
            slashed(&start.join(path.strip_prefix(&top).unwrap_or(path))).trim_start_matches("./").to_owned()
        };
        self.files
            .extend(documents.iter().filter(|_| !is_within).map(|(path, bytes)| (placed(path), (*bytes).clone())));
        placed(source)
    }
}
