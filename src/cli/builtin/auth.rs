//! `ocli auth`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::grammar::Auth as Command;
use crate::auth::{Auth, Slot, Source};
use crate::catalog::{Api, registry};
use crate::cli::{Exit, Invocation};
use crate::config::Home;
use crate::error::{Error, Kind, Result};
use crate::model::Identity;
use crate::pipeline::Settings;
use crate::shortcut::library;
use crate::text;

pub fn run(invocation: &Invocation, command: Command) -> Result<Exit> {
    let (selection, settings) = (&invocation.selection, &invocation.options.settings);
    let open =
        |name: Option<String>| name.map_or_else(|| selection.default_api(), |name| Api::open(&selection.home, &name));
    let auth_of = |api: &Api| settings.auth(&selection.home, api.registered_name(), Arc::clone(&api.info));
    match command {
        Command::Login(login) => super::login::run(invocation, &open(login.name.clone())?, &login),
        Command::Logout { name } => {
            let api = open(name)?;
            let auth = auth_of(&api)?;
            invocation.change(json!({"log_out": api.name, "profile": auth.profile().name}), || {
                auth.logout(invocation.options.controls.confirmed)
            })
        }
        Command::Status { name } => {
            let auth = auth_of(&*open(name)?)?;
            let identity = auth.identity(&[])?;
            let source = auth.source(identity);
            let mut status = auth.describe(identity, source.as_ref());
            match (source, auth.vault()) {
                // Reading it shows a locked or damaged store for what it is.
                (Some(Source::Stored(slot)), Some(vault)) => drop(vault.load::<Value>(slot)?),
                (None, _) => status["next"] = auth.how_to_log_in(identity, &[]).spell(&invocation.spelling()).into(),
                _ => {}
            }
            invocation.print(&status)
        }
        Command::Check { name, scopes, domains } => {
            let api = open(name)?;
            let (auth, needed) = (auth_of(&api)?, wanted_scopes(&selection.home, &api, &scopes, &domains)?);
            invocation.change(json!({"check": api.name, "scopes": needed}), || check(&auth, &needed))
        }
        Command::List => invocation.print_table(
            &list(&selection.home)?.into(),
            &["api", "profile", "identity", "source", "store", "expires_at"],
        ),
    }
}

/// Every credential of every API and profile, those that the environment hides too.
fn list(home: &Home) -> Result<Vec<Value>> {
    let mut rows = Vec::new();
    for name in registry::names(home) {
        let api = Api::open(home, &name)?;
        for profile in home.config.profiles(&name) {
            let settings = Settings { profile: Some(profile.to_owned()), ..Settings::default() };
            let auth = settings.auth(home, Some(&name), Arc::clone(&api.info))?;
            for identity in [Identity::User, Identity::Bot] {
                let given = auth.source(identity).filter(|source| !matches!(source, Source::Stored(_)));
                rows.extend(given.map(|source| auth.describe(identity, Some(&source))));
            }
            for (identity, slot) in [(Identity::User, Slot::User), (Identity::Bot, Slot::Bot)] {
                if auth.vault().is_some_and(|vault| vault.holds(slot)) {
                    rows.push(auth.describe(identity, Some(&Source::Stored(slot))));
                }
            }
        }
    }
    Ok(rows)
}

/// The scopes named, and those that the groups' operations and shortcuts need.
pub(super) fn wanted_scopes(home: &Home, api: &Api, named: &[String], groups: &[String]) -> Result<Vec<String>> {
    let mut scopes: indexmap::IndexSet<String> = named
        .iter()
        .flat_map(|scopes| scopes.split([' ', ',']))
        .filter(|scope| !scope.is_empty())
        .map(str::to_owned)
        .collect();
    for group in groups {
        let prefix = if group == "all" { String::new() } else { format!("{}.", group.replace(' ', ".")) };
        let mut operations = Vec::new();
        for entry in api.entries()?.iter().filter(|entry| format!("{}.", entry.name).starts_with(&prefix)) {
            operations.extend(api.operation(&entry.name)?);
        }
        let shortcuts = library::load_under(home, api, &prefix);
        if operations.is_empty() && shortcuts.is_empty() {
            let known: Vec<String> = api.group("")?.unwrap_or_default().groups.into_keys().collect();
            return Err(Error::usage(format!("there is no group {group:?}"))
                .suggest(format!("The groups are {}.", text::listing(&known, 30))));
        }
        scopes.extend(
            operations
                .iter()
                .filter(|operation| operation.identities != [Identity::Bot])
                .flat_map(|operation| operation.scopes()),
        );
        scopes.extend(shortcuts.iter().flat_map(|shortcut| shortcut.scopes(api)));
    }
    Ok(scopes.into_iter().collect())
}

fn check(auth: &Auth, needed: &[String]) -> Result<Value> {
    let identity = auth.identity(&[])?;
    let source = auth
        .source(identity)
        .ok_or_else(|| Error::new(Kind::Unauthenticated, "not logged in").suggest(auth.how_to_log_in(identity, &[])))?;
    let credentials = auth.credentials(identity, &source, None)?;
    if credentials.has_expired(auth.unix_now()) {
        return Err(Error::new(Kind::Unauthenticated, "the token has expired, and cannot be renewed")
            .suggest(auth.how_to_log_in(identity, &[])));
    }
    let knows_scopes = credentials.client.is_some() && identity == Identity::User;
    let missing: Vec<String> =
        needed.iter().filter(|scope| knows_scopes && !credentials.scopes.contains(scope)).cloned().collect();
    if !missing.is_empty() {
        return Err(Error::new(Kind::PermissionDenied, format!("missing scope: {}", missing.join(", ")))
            .suggest(auth.how_to_log_in(identity, &missing)));
    }
    let mut status = auth.describe(identity, Some(&source));
    if !needed.is_empty() {
        status["scopes_checked"] = knows_scopes.into();
    }
    Ok(status)
}
