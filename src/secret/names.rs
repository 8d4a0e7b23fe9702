//! Which names are those of secrets. In doubt a name is one, since masking only changes what is shown.

use crate::text;

/// These make a secret wherever they stand, as in `password_confirmation`.
#[rustfmt::skip]
const SECRET: &[&str] = &[
    "secret", "password", "passwd", "passphrase", "passcode", "pwd", "credential", "credentials", "apikey", "jwt", "otp",
];
/// As a last word, these make a name one of something about a secret.
#[rustfmt::skip]
const ABOUT: &[&str] = &[
    "name", "names", "type", "kind", "policy", "url", "uri", "path", "ref", "arn", "length", "ttl", "at", "date", "time",
    "method", "mode", "format", "version", "status", "state", "description",
];
/// With one of these, a key opens something.
#[rustfmt::skip]
const OF_ACCESS: &[&str] = &[
    "api", "access", "private", "app", "application", "auth", "subscription", "license", "licence", "master", "signing",
    "encryption", "client", "account", "consumer", "service", "admin", "shared", "session", "security", "unseal",
];
/// With one of these, a token or a key only marks a place in a list, a request or a row.
#[rustfmt::skip]
const OF_A_PLACE: &[&str] = &[
    "page", "paging", "pagination", "next", "prev", "previous", "continuation", "continue", "skip", "cursor", "sync",
    "delta", "start", "resume", "idempotency", "idempotence", "partition", "routing", "cache", "surrogate", "websocket",
];

/// Whether a parameter or a field of this name usually holds a secret.
pub fn is_sensitive_name(name: &str) -> bool {
    let mut words = text::words(name);
    words.pop_if(|last| last.parse::<u32>().is_ok());
    let Some(last) = words.last().map(|last| last.trim_end_matches(|letter: char| letter.is_ascii_digit())) else {
        return false;
    };
    // Words may be run together, as in `pagetoken`.
    let has = |wanted: &[&str], ending: &str| {
        words.iter().any(|word| wanted.contains(&word.strip_suffix(ending).unwrap_or(word)))
    };
    let is_said = |word: &String| SECRET.iter().any(|secret| word.trim_end_matches(char::is_numeric).ends_with(secret));
    match last {
        _ if ABOUT.contains(&last) => false,
        _ if words.iter().any(is_said) => true,
        "authorization" | "cookie" | "auth" | "pass" | "sessionid" => true,
        // Other tokens are counted, as in `max_tokens`.
        "tokens" => words.len() == 1 || has(OF_ACCESS, "token") || has(&["refresh"], "token"),
        "secrets" | "passwords" => true,
        _ if last.ends_with("token") => !has(OF_A_PLACE, "token") && !last.ends_with("pagetoken"),
        _ => last.ends_with("key") && (has(OF_ACCESS, "key") || has(SECRET, "key")),
    }
}

/// The same for a header, where any key is taken for one that opens something.
pub fn is_sensitive_header(name: &str) -> bool {
    let words = text::words(name);
    let is_named = words.last().is_some_and(|last| ["key", "signature", "session"].contains(&last.as_str()));
    is_named && !words.iter().any(|word| OF_A_PLACE.contains(&word.as_str())) || is_sensitive_name(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(test: fn(&str) -> bool, names: &str) -> String {
        names.split(' ').filter(|name| test(name)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn secrets_are_known_by_their_words() {
        let secret = "token botToken password2 password_confirmation user[passwd] SecretString secretkey private_key \
                      accesskey client_secret secret_id";
        assert_eq!(chosen(is_sensitive_name, secret), secret);
        let plain =
            "key sort_key page_token nextPageToken $skiptoken max_tokens secret_name token_type secretary author";
        assert_eq!(chosen(is_sensitive_name, plain), "");
        let headers = "X-Shop-Key Circle-Token Cookie Idempotency-Key WWW-Authenticate X-Request-Id";
        assert_eq!(chosen(is_sensitive_header, headers), "X-Shop-Key Circle-Token Cookie");
    }
}
