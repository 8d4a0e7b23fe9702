//! The next step after a server has refused a call.

use super::Session;
use super::classify::says_exists;
use crate::auth::Attached;
use crate::error::{Error, Kind};
use crate::json;
use crate::model::{Identity, Operation};
use crate::transport::Response;

pub(super) fn advise(
    error: &mut Error,
    session: &Session,
    operation: &Operation,
    response: &Response,
    attached: &Attached,
    identity: Identity,
) {
    let auth = &session.auth;
    let is_refusal = matches!(error.kind, Kind::Unauthenticated | Kind::PermissionDenied);
    let challenge = response
        .header("www-authenticate")
        .and_then(|challenge| challenge.split_once("scope=\"")?.1.split_once('"'))
        .map(|(scopes, _)| scopes);
    let in_body = session
        .api
        .info
        .errors
        .scopes
        .iter()
        .zip(&error.details)
        .flat_map(|(path, reply)| path.all(reply))
        .map(json::to_text);
    let in_header = session
        .api
        .info
        .errors
        .scopes_header
        .as_ref()
        .and_then(|name| response.header(name))
        .filter(|_| error.kind == Kind::PermissionDenied);
    let said: Vec<String> =
        in_body.chain(challenge.or(in_header.and_then(|any_of| any_of.split(',').next())).map(str::to_owned)).collect();
    let missing: Vec<&str> =
        said.iter().flat_map(|scopes| scopes.split([' ', ','])).filter(|scope| !scope.is_empty()).collect();
    error.suggestion = match (error.kind, attached) {
        (Kind::Unauthenticated | Kind::PermissionDenied | Kind::NotFound, Attached::Withheld) => {
            let (cause, fix) = auth.withheld_because(&response.url);
            error.message += &format!(" ({cause})");
            fix
        }
        (_, Attached::Missing) if is_refusal => auth.login_command(identity, &[]),
        (Kind::NotFound, Attached::Missing) => {
            format!("Check the ids. No credential was sent; if it is private: {}", auth.login_command(identity, &[]))
        }
        (Kind::Unauthenticated, _) if missing.is_empty() => {
            let variable = auth.variable_name("token");
            if session.home.world.variable(&variable).is_some() {
                format!("Check the token in {variable}.")
            } else {
                auth.login_command(identity, &[])
            }
        }
        _ if is_refusal => {
            let needed = if missing.is_empty() {
                if session.api.info.errors.scopes.is_some() { Vec::new() } else { operation.scopes() }
            } else {
                missing.iter().map(|scope| (*scope).to_owned()).collect()
            };
            if !needed.is_empty() {
                error.message += &format!(
                    " ({}: {})",
                    if missing.is_empty() { "the call needs the scope" } else { "missing scope" },
                    needed.join(", ")
                );
            }
            match &needed[..] {
                [] => "Get access to the resource, or use a credential that has it: ocli auth status".to_owned(),
                _ if identity == Identity::Bot || !auth.offers_oauth() => {
                    format!("Grant {} to the credential, with the API's vendor.", needed.join(", "))
                }
                scopes => auth
                    .login_command(identity, &scopes.iter().flat_map(|scope| ["--scope", scope]).collect::<Vec<_>>()),
            }
        }
        (Kind::NotFound, _) if operation.name.is_empty() => {
            "Check the path; ocli search WORDS finds the described endpoints.".to_owned()
        }
        (Kind::NotFound, _) => format!("Check the ids in {}, for example by listing what exists.", response.url.path()),
        (Kind::AlreadyExists, _) if says_exists(error, operation) => {
            "Use the one that exists, or add --if-not-exists to count this as done.".to_owned()
        }
        (Kind::Conflict | Kind::AlreadyExists, _) => "Read the resource's current state, and decide again.".to_owned(),
        (Kind::Failed, _) => "See `details` for the API's own answer.".to_owned(),
        _ => String::new(),
    };
}
