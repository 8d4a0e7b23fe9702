//! `ocli auth`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::grammar::{Auth as Command, Flow, Login};
use crate::auth::login::{self, Started};
use crate::auth::{Auth, Slot, Source};
use crate::catalog::{Api, registry};
use crate::cli::{Exit, Invocation, spelling};
use crate::config::{self, Config, DEFAULT_PROFILE, Home};
use crate::error::{Error, Kind, Result, Task};
use crate::model::Identity;
use crate::pipeline::Settings;
use crate::shortcut::library;
use crate::{files, json, text};

pub fn run(invocation: &Invocation, command: Command) -> Result<Exit> {
    let (selection, settings) = (&invocation.selection, &invocation.options.settings);
    let open =
        |name: Option<String>| name.map_or_else(|| selection.default_api(), |name| Api::open(&selection.home, &name));
    let auth_of = |api: &Api| settings.auth(&selection.home, api.registered_name(), Arc::clone(&api.info));
    match command {
        Command::Login(login) => log_in(invocation, &*open(login.name.clone())?, &login),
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
fn wanted_scopes(home: &Home, api: &Api, named: &[String], groups: &[String]) -> Result<Vec<String>> {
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

fn read_secret(invocation: &Invocation, what: &str) -> Result<String> {
    const LIMIT: u64 = 1 << 20;
    let world = invocation.world();
    let bytes = if world.stdin.is_terminal && world.stderr.is_terminal {
        world.stderr.write(format!("Paste the {what}, which is not shown, and press Enter: "))?;
        rpassword::read_password().map(String::into_bytes)
    } else {
        world.stdin.read(|input| files::read_limited(input, 0, LIMIT))
    };
    let bytes = bytes.map_err(|cause| Error::unreadable("standard input".as_ref(), cause))?;
    let text = text::decode(&bytes)
        .ok()
        .map(|text| text.trim().to_owned())
        .filter(|text| !text.is_empty() && !text.contains(char::is_control));
    text.ok_or_else(|| {
        Error::input(format!("standard input must hold the {what}, on one line"))
            .suggest(spelling::run(format!("{} < FILE", invocation.render(invocation.line))))
    })
}

fn log_in(invocation: &Invocation, api: &Api, login: &Login) -> Result<Exit> {
    let (home, settings) = (&invocation.selection.home, &invocation.options.settings);
    if settings.base_url.is_some() {
        return Err(Error::usage("a stored login goes to the profile's base URL, and never to --base-url")
            .suggest(Task::Set(format!("{}.base-url", api.name), "URL".to_owned())));
    }
    let scopes = wanted_scopes(home, api, &login.scopes, &login.domains)?;
    let profile = settings
        .profile
        .as_deref()
        .or(home.world.variable("OCLI_PROFILE"))
        .filter(|profile| *profile != DEFAULT_PROFILE);
    profile.map(config::check_profile_name).transpose()?;
    invocation.change(json!({"log_in": api.name, "profile": profile, "scopes": scopes}), || {
        let token = login.with_token.then(|| read_secret(invocation, "token")).transpose()?;
        let proceed = || proceed(invocation, api, login, &scopes, token);
        let new_profile = api
            .registered_name()
            .zip(profile)
            .filter(|(name, profile)| !home.config.profiles(name).any(|known| known == *profile));
        let file = home.paths.config_file();
        let Some((name, profile)) = new_profile else { return proceed() };
        Config::edit(&file, |file| file.add_profile(name, profile))?;
        proceed().inspect_err(|_| drop(Config::edit(&file, |file| file.remove_profile(name, profile))))
    })
}

fn proceed(
    invocation: &Invocation,
    api: &Api,
    login: &Login,
    scopes: &[String],
    token: Option<String>,
) -> Result<Value> {
    let home = Home::open(Arc::clone(invocation.world()))?;
    let auth = invocation.options.settings.auth(&home, api.registered_name(), Arc::clone(&api.info))?;
    if let Some(token) = token {
        return auth.login_with_token(token.into(), login.scheme.as_deref());
    }
    if login.resume {
        return auth.resume_login(login.with_callback.then(|| read_secret(invocation, "URL")).transpose()?.as_deref());
    }
    let flow = login.flow.map(|flow| match flow {
        Flow::Code => login::Flow::Code,
        Flow::Device => login::Flow::Device,
        Flow::Client => login::Flow::Client,
    });
    match auth.start_login(flow, scopes)? {
        Started::Pending(task, _) if home.world.is_interactive() => {
            let code =
                task["user_code"].as_str().map(|code| format!("\nand enter the code {code}")).unwrap_or_default();
            home.world.stderr.say(text::printable(&format!(
                "Open this in a browser:\n\n  {}\n{code}\nWaiting for your approval...",
                json::to_text(&task["url"])
            )));
            auth.resume_login(None)
        }
        Started::Pending(mut report, next) => {
            report["next"] = spelling::command_of(&next).into();
            Ok(report)
        }
        Started::Done(report) => Ok(report),
    }
}
