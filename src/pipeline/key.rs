//! The idempotency key that an API is sent.

use crate::model::{Call, Idempotency};
use crate::{files, json};

pub struct Placed {
    pub value: String,
    /// The call with the key in it. `None` where the caller put one there.
    pub call: Option<Call>,
}

/// Gives the call its key, if the API takes one. `generation` counts the times that it was undone.
pub fn place(call: &Call, generation: u32) -> Option<Placed> {
    let rule = call.operation.idempotency.as_ref()?;
    if let Some(own) = call.get(rule.location, &rule.name) {
        return Some(Placed { value: json::to_text(&own), call: None }).filter(|placed| !placed.value.is_empty());
    }
    let value = match &call.key {
        Some(key) if key.part.is_none() && generation == 0 && fits(rule, &key.given) => key.given.clone(),
        Some(key) => derived(rule, [&key.given, key.part.as_deref().unwrap_or_default(), &generation.to_string()]),
        None => derived(rule, [&uuid::Uuid::new_v4().to_string()]),
    };
    let mut keyed = call.clone();
    keyed.set(rule.location, &rule.name, value.as_str().into()).then_some(Placed { value, call: Some(keyed) })
}

fn fits(rule: &Idempotency, key: &str) -> bool {
    let is_plain = key.bytes().all(|byte| byte.is_ascii_graphic());
    let is_uuid = key.len() == 36 && uuid::Uuid::try_parse(key).is_ok();
    is_plain
        && key.len() >= rule.min_length
        && rule.max_length.is_none_or(|longest| key.len() <= longest)
        && (is_uuid || rule.format.as_deref() != Some("uuid"))
}

/// A UUID that `parts` determine, stretched or cut where the vendor's limits allow no UUID.
fn derived<const N: usize>(rule: &Idempotency, parts: [&str; N]) -> String {
    const LONGEST: usize = 1024;
    let digest = files::digest(parts);
    let bytes = u128::from_str_radix(&digest[..32], 16).unwrap_or_default().to_be_bytes();
    let uuid = uuid::Builder::from_random_bytes(bytes).into_uuid().to_string();
    let length = rule.max_length.unwrap_or(usize::MAX).min(uuid.len()).max(rule.min_length.min(LONGEST));
    if fits(rule, &uuid) { uuid } else { digest.chars().cycle().take(length).collect() }
}
