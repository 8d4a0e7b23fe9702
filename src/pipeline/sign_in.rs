//! Sign-in pages, which proxies and gateways give in place of an API's answer, under any status.

use url::Url;

use crate::text;

fn speaks_of_signing_in(text: &str) -> bool {
    const SIGNS: [&str; 9] =
        ["login", "logon", "signin", "signon", "authenticat", "authoriz", "sessionsnew", "登录", "anmeld"];
    let (squashed, words) = (text::squash(text), text::words(text));
    SIGNS.iter().any(|sign| squashed.contains(sign))
        || words.iter().any(|word| ["sso", "saml", "oauth", "auth", "oidc", "cas"].contains(&word.as_str()))
}

/// Whether a redirect from `from` leads to a sign-in.
pub fn is_at(target: &Url, from: &Url) -> bool {
    // What follows the request's own path is the name of something that it has made.
    let is_beneath =
        target.origin() == from.origin() && target.path().starts_with(from.path()) && from.path().len() > 1;
    let place = |url: &Url| {
        format!("{} {}", url.host_str().filter(|_| target.origin() != from.origin()).unwrap_or_default(), url.path())
    };
    let is_oauth = ["client_id", "SAMLRequest"].iter().any(|name| target.query_pairs().any(|(own, _)| own == *name));
    !is_beneath && (is_oauth || speaks_of_signing_in(&place(target)) && !speaks_of_signing_in(from.path()))
}

/// Whether `target` is to lead back to `from` afterwards, which shows that the request was turned away untouched.
pub fn leads_back(target: &Url, from: &Url) -> bool {
    from.path().len() > 1
        && target
            .query_pairs()
            .any(|(_, value)| value.split('?').next().is_some_and(|back| back.ends_with(from.path())))
}

/// Whether a web page asks its reader to sign in.
pub fn is_page(page: &str) -> bool {
    let page = page.to_lowercase().replace(['"', '\''], "");
    let within = |tag: &str| {
        Some(page.split_once(&format!("<{tag}"))?.1.split_once('>')?.1.split(&format!("</{tag}")).next()?.to_owned())
    };
    let is_titled = ["title", "h1"].into_iter().filter_map(within).any(|title| speaks_of_signing_in(&title));
    is_titled || page.contains("type=password") || page.contains("name=samlrequest")
}
