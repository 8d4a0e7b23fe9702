//! Dry runs: the very request that would be sent, with only its secrets masked.

use serde_json::{Value, json};

use super::{Mode, Session, diff, key};
use crate::error::Result;
use crate::model::media::Media;
use crate::model::{Call, Part, Payload, Request, Risk, Source};
use crate::secret::Redactor;
use crate::{json, secret};

/// A request that a dry run would send.
pub struct Preview {
    operation: Option<String>,
    /// How much harm it can do.
    pub risk: Risk,
    pub(crate) request: Request,
    /// Facts that the caller adds, such as a shortcut step's id.
    pub(crate) notes: json::Object,
    changes: Option<Vec<Value>>,
    /// What the command as a whole would do, where it has read enough to tell.
    pub(crate) plan: Option<Value>,
    pub(crate) redactor: Redactor,
}

impl Session {
    /// With `may_read`, a diff looks up what the call would change.
    pub fn preview(&self, call: &Call, may_read: bool) -> Result<Preview> {
        let (preview, cleared) = (self.preview_alone(call)?, self.clear(call)?);
        let mut changes = (self.settings.mode == Mode::Diff)
            .then(|| if may_read { diff::changes(self, call, &cleared) } else { Ok(diff::unknown(call, &cleared)) })
            .transpose()?;
        changes.iter_mut().for_each(|changes| self.mask_changes(changes));
        Ok(Preview { changes, ..preview })
    }

    pub fn mask_changes(&self, changes: &mut [Value]) {
        for change in changes {
            let path = json::to_text(&change["path"]);
            for side in ["from", "to"] {
                self.redactor().mask_fields(path.rsplit('.').next().unwrap_or_default(), &mut change[side]);
            }
        }
    }

    /// The request, with no word on what it would change.
    pub fn preview_alone(&self, call: &Call) -> Result<Preview> {
        let cleared = self.clear(call)?;
        let keyed = key::place(call, 0).filter(|_| cleared.risk != Risk::Read).and_then(|placed| placed.call);
        let mut request = keyed.map_or(Ok(cleared.request.clone()), |keyed| self.encode(&keyed))?;
        for (_, value) in
            request.headers.iter_mut().filter(|(name, _)| self.redactor().is_sensitive_header(name) && name != "cookie")
        {
            *value = secret::masked(value);
        }
        self.apply_rules(&mut request);
        mask_payload(&mut request, self.redactor());
        self.auth.attach(&mut request, &call.operation, cleared.identity, true)?;
        let operation = Some(call.operation.name.clone()).filter(|name| !name.is_empty());
        Ok(Preview {
            operation,
            risk: cleared.risk,
            request,
            notes: json::Object::new(),
            changes: None,
            plan: None,
            redactor: self.redactor().clone(),
        })
    }
}

/// Masks the fields of a body that are named as secrets.
fn mask_payload(request: &mut Request, redactor: &Redactor) {
    let media = request.header("content-type").map(Media::of);
    let mask = |name: &str, source: &mut Source| {
        let Source::Bytes(bytes) = source else { return };
        let Ok(text) = std::str::from_utf8(bytes) else { return };
        let parsed = json::looks_structured(text).then(|| json::parse(text).ok()).flatten();
        let masked = match parsed {
            _ if media == Some(Media::Form) => Some(redactor.masked_pairs(text)),
            _ if redactor.is_sensitive_field(name) => Some(secret::MASK.to_owned()),
            Some(mut value) => redactor.mask_fields(name, &mut value).then(|| value.to_string()),
            None => None,
        };
        masked.into_iter().for_each(|masked| *bytes = masked.into());
    };
    match &mut request.payload {
        Payload::None => {}
        Payload::Whole(source) => mask("", source),
        Payload::Parts(parts) => parts.iter_mut().for_each(|part| mask(&part.name, &mut part.source)),
    }
}

fn source_json(source: &Source, media_type: Option<&str>) -> Value {
    let is_json = media_type.is_some_and(|name| Media::of(name).is_json());
    match source {
        Source::File { path, size } => json!({"file": path.to_string_lossy(), "size": size}),
        Source::Bytes(bytes) => match std::str::from_utf8(bytes) {
            Ok(text) => is_json.then(|| json::parse(text).ok()).flatten().unwrap_or_else(|| text.into()),
            Err(_) => json!({"file": "-", "size": bytes.len()}),
        },
    }
}

fn part_json(part: &Part) -> Value {
    let mut value = source_json(&part.source, part.media_type.as_deref());
    if let Some(name) = &part.file_name {
        value = json!({
            "file": value.get("file").unwrap_or(&"-".into()),
            "size": part.source.size(),
            "filename": name,
            "content_type": part.media_type,
        });
    }
    value
}

impl Preview {
    /// Its URL with secrets masked, in which a shortcut's `{{placeholders}}` can be read.
    pub fn shown_url(&self) -> String {
        let url = self.redactor.masked_url(&self.request.url);
        if self.notes.is_empty() { url } else { url.replace("%7B%7B", "{{").replace("%7D%7D", "}}") }
    }

    /// Its method, URL, headers and body, with secrets masked.
    pub fn to_json(&self) -> Value {
        let request = &self.request;
        let mut headers = json::Object::new();
        for (name, value) in &request.headers {
            let earlier =
                headers.get(name).and_then(Value::as_str).map(|earlier| format!("{earlier}, ")).unwrap_or_default();
            headers.insert(name.clone(), (earlier + value).into());
        }
        let mut shown = json!({
            "operation": self.operation,
            "risk": self.risk,
            "method": request.method,
            "url": self.shown_url(),
            "headers": headers,
        });
        match &request.payload {
            Payload::None => {}
            Payload::Whole(source) => shown["body"] = source_json(source, request.header("content-type")),
            Payload::Parts(parts) => {
                for same in parts.chunk_by(|a, b| a.name == b.name) {
                    shown["body"][&same[0].name] =
                        if let [only] = same { part_json(only) } else { same.iter().map(part_json).collect() };
                }
            }
        }
        json::extend(&mut shown, self.notes.clone().into());
        self.redactor.redact_json(&mut shown);
        shown
    }
}

/// What a dry run prints: `{dry_run, requests}`, and `changes` where the resource was read.
pub fn dry_run_report(previews: &[Preview]) -> Value {
    let mut report = json!({"dry_run": true, "requests": previews.iter().map(Preview::to_json).collect::<Vec<_>>()});
    if previews.iter().any(|preview| preview.changes.is_some()) {
        report["changes"] = previews.iter().flat_map(|preview| preview.changes.iter().flatten().cloned()).collect();
    }
    previews.iter().filter_map(|preview| preview.plan.clone()).for_each(|plan| json::extend(&mut report, plan));
    report
}
