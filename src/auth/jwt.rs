//! JSON Web Tokens: reading how long one lasts, and signing a service account's assertion.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value, json};

use super::Credentials;
use super::credentials::{Assertion, Client};
use crate::error::{Error, Result};
use crate::{files, json};

/// What a token says of itself. Only its server can tell whether that is true.
pub fn claims(token: &str) -> Option<Value> {
    let [_, claims, _] = Vec::from_iter(token.rsplit(' ').next()?.split('.'))[..] else { return None };
    serde_json::from_slice(&URL_SAFE_NO_PAD.decode(claims).ok()?).ok().filter(Value::is_object)
}

/// The seconds that a token has left. One that `is_new` is timed by its own server's clock.
pub fn lifetime(token: &str, is_new: bool, now: i64) -> Option<u64> {
    let claims = claims(token)?;
    let start = claims["iat"].as_i64().filter(|_| is_new).unwrap_or(now);
    Some(claims["exp"].as_i64()?.saturating_sub(start).max(1).unsigned_abs())
}

/// A private key as PEM, or a service account's JSON with one in it.
pub struct KeyFile {
    pem: Vec<u8>,
    pub account: Value,
}

impl KeyFile {
    pub fn read(path: &str) -> Result<Self> {
        let bytes = files::read_input(path.as_ref(), 1 << 20)?;
        let account: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Self { pem: account["private_key"].as_str().map_or(bytes, |pem| pem.into()), account })
    }
}

pub fn assertion(wanted: &Credentials, client: &Client, from: &Assertion, now: i64) -> Result<String> {
    const LIFETIME: i64 = 300;
    let file = KeyFile::read(&from.key_file)?;
    let unusable = |_| Error::unreadable(from.key_file.as_ref(), "it holds no RSA or P-256 private key");
    let (algorithm, key) = EncodingKey::from_rsa_pem(&file.pem)
        .map(|key| (Algorithm::RS256, key))
        .or_else(|_| EncodingKey::from_ec_pem(&file.pem).map(|key| (Algorithm::ES256, key)))
        .map_err(unusable)?;
    let header = Header { kid: file.account["private_key_id"].as_str().map(str::to_owned), ..Header::new(algorithm) };
    let claims = json::without_nulls(json!({
        "iss": client.id,
        "sub": from.subject.as_ref().unwrap_or(&client.id),
        "aud": client.extra.get("aud").unwrap_or(&client.token_url),
        "scope": Some(wanted.scopes.join(" ")).filter(|scopes| !scopes.is_empty()),
        "iat": now,
        "exp": now + LIFETIME,
        "jti": uuid::Uuid::new_v4().to_string(),
    }));
    jsonwebtoken::encode(&header, &claims, &key).map_err(unusable)
}
