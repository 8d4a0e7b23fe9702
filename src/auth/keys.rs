//! The keys in the system's keyring, and sealing a credential with one.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use serde_json::Value;

use super::vault::{failure, log_in_again};
use crate::error::{Error, Kind, Result};

const KEY_LENGTH: usize = 32;

/// Long enough for a person to answer the keyring's own prompt.
const KEYRING_PATIENCE: Duration = Duration::from_secs(30);

pub(super) enum KeyringFault {
    /// There is no keyring to be had, as on a server.
    Absent(String),
    Locked(String),
    NoEntry,
}

impl KeyringFault {
    fn of(cause: keyring::Error, system: &str) -> Self {
        let said = cause.to_string();
        match (cause, system) {
            (keyring::Error::NoEntry, _) => Self::NoEntry,
            // A Mac always has a keychain, so this one is locked, or its prompt was cancelled.
            (_, "macos") => Self::Locked(said),
            // Windows locks nothing, and has no store for a session that came over SSH.
            (_, "windows") => Self::Absent(said),
            // A Secret Service with no collection answers that it has no result.
            (keyring::Error::NoStorageAccess(_), _) if !said.contains("result not returned") => Self::Locked(said),
            _ => Self::Absent(said),
        }
    }
}

impl From<KeyringFault> for Error {
    fn from(fault: KeyringFault) -> Self {
        let unchanged = "Nothing was changed. Unlock or start the keyring, or set the API's token in the environment.";
        match fault {
            KeyringFault::Absent(cause) => {
                failure(format!("the system keyring cannot be reached: {cause}")).suggest(unchanged)
            }
            KeyringFault::Locked(cause) => failure(format!("the system keyring is locked: {cause}")).suggest(unchanged),
            KeyringFault::NoEntry => {
                Error::new(Kind::Unauthenticated, "the system keyring no longer has this login's key")
                    .suggest(log_in_again())
            }
        }
    }
}

/// Runs on a thread of its own, since a keyring that waits for a person would otherwise hang an agent.
pub(super) fn with_keyring<T: Send + 'static>(
    name: &str,
    action: impl FnOnce(&keyring::Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T, KeyringFault> {
    let (name, (sender, receiver)) = (name.to_owned(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let reachable =
            keyring::Entry::store_status().as_ref().map_err(|cause| KeyringFault::Absent(cause.to_string()));
        let outcome = reachable.and_then(|()| {
            let outcome = keyring::Entry::new("ocli", &name).and_then(|entry| action(&entry));
            outcome.map_err(|cause| KeyringFault::of(cause, std::env::consts::OS))
        });
        let _ = sender.send(outcome);
    });
    receiver
        .recv_timeout(KEYRING_PATIENCE)
        .unwrap_or_else(|_| Err(KeyringFault::Locked("it did not answer".to_owned())))
}

fn random<const N: usize>() -> Result<[u8; N]> {
    ring::rand::generate(&ring::rand::SystemRandom::new())
        .map(ring::rand::Random::expose)
        .map_err(|_| failure("the system gives no random numbers"))
}

pub(super) fn new_key() -> Result<String> {
    Ok(BASE64.encode(random::<KEY_LENGTH>()?))
}

fn cipher(key: &str) -> Result<LessSafeKey> {
    let key = BASE64.decode(key).ok().and_then(|key| UnboundKey::new(&CHACHA20_POLY1305, &key).ok());
    key.map(LessSafeKey::new).ok_or_else(|| KeyringFault::NoEntry.into())
}

pub(super) fn seal(key: &str, mut plain: Vec<u8>) -> Result<String> {
    let nonce = random::<NONCE_LEN>()?;
    cipher(key)?
        .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut plain)
        .map_err(|_| failure("cannot seal the credential"))?;
    Ok(BASE64.encode([&nonce[..], &plain].concat()))
}

pub(super) fn unseal(key: &str, sealed: &str) -> Option<Value> {
    let mut bytes = BASE64.decode(sealed).ok()?;
    let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
    serde_json::from_slice(
        cipher(key).ok()?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), rest).ok()?,
    )
    .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missing_keyring_lets_a_plain_file_be_written() {
        let is_absent = |cause, system| matches!(KeyringFault::of(cause, system), KeyringFault::Absent(_));
        let no_access = || keyring::Error::NoStorageAccess("no".into());
        assert!(!is_absent(keyring::Error::PlatformFailure("cancelled".into()), "macos"));
        assert!(!is_absent(no_access(), "linux") && is_absent(no_access(), "windows"));
    }
}
