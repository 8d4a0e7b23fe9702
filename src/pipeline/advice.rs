//! The next step after a server has refused a call.

use super::classify::says_exists;
use crate::auth::{Attached, Auth};
use crate::error::{ApiChoice, Control, Error, Hint, Kind, Phrase, Task, phrase};
use crate::json;
use crate::model::{ErrorRules, Identity, Operation};
use crate::transport::Response;

pub(super) fn advise(
    error: &mut Error,
    auth: &Auth,
    rules: &ErrorRules,
    operation: &Operation,
    response: &Response,
    attached: &Attached,
    identity: Identity,
) {
    let missing = missing_scopes(error, rules, response);
    let url = &response.url[..url::Position::AfterPath];
    let log_in = || auth.how_to_log_in(identity, &[]);
    let diagnosis = || auth.api_name().map(|api| phrase!(": ", Task::Diagnose(api.to_owned())));
    let advice = match (error.kind, attached) {
        (Kind::Unauthenticated | Kind::PermissionDenied | Kind::NotFound, Attached::Withheld) => {
            let (cause, fix) = auth.withheld_because(identity, &response.url);
            error.add_aside(cause);
            fix
        }
        (kind, Attached::Missing) if kind.is_about_access() => log_in(),
        (Kind::NotFound, _)
            if operation.parameters.iter().all(|own| !own.required)
                && !operation.name.is_empty()
                && operation.bodies.is_empty() =>
        {
            phrase!("{url} has no id in it, so the base URL may be wrong", diagnosis())
        }
        (Kind::NotFound, Attached::Missing) if error.details.is_some() => {
            phrase!("Check the ids in {url}. No credential was sent; if it is private: ", log_in())
        }
        (kind, _) if kind == Kind::Unauthenticated && missing.is_empty() || kind.is_about_access() && auth.signs() => {
            auth.after_refusal(identity, operation, response.header("www-authenticate"))
        }
        (kind, _) if kind.is_about_access() => {
            let (label, needed) = match missing.is_empty() {
                false => ("missing scope", missing),
                true if rules.scopes.is_some() => ("", Vec::new()),
                true => ("the call needs the scope", operation.scopes()),
            };
            if !needed.is_empty() {
                error.add_aside(format!("{label}: {}", needed.join(", ")));
            }
            how_to_get_access(auth, identity, &needed)
        }
        (Kind::NotFound, _) if operation.name.is_empty() => {
            phrase!("Check the path of {url}, or find the described endpoint: ", Task::Search(None, ApiChoice::Implied))
        }
        (Kind::NotFound, _) if error.details.is_none() || error.is_unexplained => {
            let private = matches!(attached, Attached::Missing)
                .then(|| phrase!(". No credential was sent; if it is private: ", log_in()));
            phrase!("Check the ids in {url}. If every call gives this, the base URL is wrong", diagnosis(), private)
        }
        (Kind::NotFound, _) => {
            phrase!("Check the ids in {url}, for example by listing what exists.")
        }
        (Kind::AlreadyExists, _) if says_exists(error, operation) => {
            phrase!("Use the one that exists, or add ", Control::IfNotExists, " to count this as done.")
        }
        (Kind::Conflict | Kind::AlreadyExists, _) => phrase!("Read the resource's current state, and decide again."),
        (Kind::Failed, _) => phrase!("See `details` for the API's own answer."),
        _ => return,
    };
    error.hint = Some(Hint::from(advice));
}

fn how_to_get_access(auth: &Auth, identity: Identity, scopes: &[String]) -> Phrase {
    match scopes {
        [] => phrase!("Get access to the resource, or use a credential that has it: ", Task::ShowLogin),
        _ if identity == Identity::Bot || !auth.offers_oauth() => {
            phrase!("Grant ", scopes.join(", "), " to the credential, with the API's vendor.")
        }
        _ => auth.how_to_log_in(identity, scopes),
    }
}

/// The scopes that the server says the credential lacks.
fn missing_scopes(error: &Error, rules: &ErrorRules, response: &Response) -> Vec<String> {
    let challenge =
        response.header("www-authenticate").and_then(|challenge| challenge.split_once("scope=\"")?.1.split_once('"'));
    let in_header = rules.scopes_header.as_ref().and_then(|name| response.header(name));
    let first_of_any =
        in_header.filter(|_| error.kind == Kind::PermissionDenied).and_then(|any_of| any_of.split(',').next());
    let in_body = rules.scopes.iter().zip(&error.details).flat_map(|(path, reply)| path.all(reply)).map(json::to_text);
    let said: Vec<String> =
        in_body.chain(challenge.map(|(scopes, _)| scopes).or(first_of_any).map(str::to_owned)).collect();
    said.iter()
        .flat_map(|scopes| scopes.split([' ', ',']))
        .filter(|scope| !scope.is_empty())
        .map(str::to_owned)
        .collect()
}
