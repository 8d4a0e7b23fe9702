//! `ocli auth login`, and the secrets that it reads.

use std::sync::Arc;

use serde_json::{Value, json};

use super::auth::wanted_scopes;
use super::grammar::{Flow, Login};
use crate::auth::Auth;
use crate::auth::login::{self, Started};
use crate::catalog::Api;
use crate::cli::terminal::Terminal;
use crate::cli::{Exit, Invocation, spelling};
use crate::command::Selection;
use crate::config::{self, Config, DEFAULT_PROFILE, Home};
use crate::engine::{Observer, via};
use crate::error::{Error, LoginWay, Result, Task};
use crate::model::Identity;
use crate::pipeline::Session;
use crate::secret::Secret;
use crate::{files, json, text};

const MOST_SECRET_BYTES: u64 = 1 << 20;

/// The user's name and the password: from the environment, a prompt, or standard input.
fn read_password(invocation: &Invocation, auth: &Auth, takes_user: bool) -> Result<(String, Secret)> {
    if let Some(given) = auth.given_password() {
        return Ok(given);
    }
    let (world, unreadable) = (invocation.world(), |cause| Error::unreadable("standard input".as_ref(), cause));
    let mut user =
        world.variable(&auth.variable_name("username")).map(str::to_owned).or((!takes_user).then(String::new));
    let password = if world.stdin.is_terminal && world.stderr.is_terminal {
        if user.is_none() {
            world.stderr.write("User: ")?;
            let mut line = String::new();
            world.stdin.read(|input| input.read_line(&mut line)).map_err(unreadable)?;
            user = Some(line.trim().to_owned());
        }
        world.stderr.write("Password, which is not shown: ")?;
        rpassword::read_password().map_err(unreadable)?
    } else {
        let bytes = world.stdin.read(|input| files::read_limited(input, 0, MOST_SECRET_BYTES)).map_err(unreadable)?;
        let given = text::decode(&bytes).unwrap_or_default();
        let given = given.trim_end_matches(['\r', '\n']);
        let pair = given.split_once('\n').or(given.split_once(':')).filter(|_| user.is_none());
        user = user.or(pair.map(|(user, _)| user.trim().to_owned()));
        pair.map_or(given, |(_, password)| password).to_owned()
    };
    user.zip(Some(password).filter(|password| !password.is_empty()).map(Secret::from)).ok_or_else(|| {
        let (user, password) = (auth.variable_name("username"), auth.variable_name("password"));
        Error::input("this login needs a user's name and a password")
            .suggest(format!("Set {user} and {password}, or pipe user:password to the same command."))
    })
}

fn through(invocation: &Invocation, home: &Home, api: &Arc<Api>, name: &str, login: &Login) -> Result<Value> {
    let session = Session::new(home, Arc::clone(api), invocation.options.settings.clone())?;
    let selection = Selection { api: api.registered_name().map(str::to_owned), ..invocation.selection.clone() };
    let (owner, command) = selection.find(name)?;
    if !owner.is_same(api) && api.registered_name().is_some() {
        return Err(Error::usage(format!("{name} is {}'s, and the login is for {}", owner.name, api.name))
            .suggest(Task::ExplainLogin));
    }
    let plan = via::Login::new(&session, &command, &invocation.options.input)?;
    let (user, secret) = read_password(invocation, &session.auth, plan.takes_user())?;
    let terminal = Terminal::new(invocation);
    let via = plan.to_via(name, &user, &secret, login.token_at.clone(), &|path, limit| terminal.open(path, limit))?;
    session.auth.log_in_with_password(user, secret, Some(via), &[]).map_err(|error| error.masked(session.redactor()))
}

fn read_secret(invocation: &Invocation, what: &str) -> Result<String> {
    let world = invocation.world();
    let bytes = if world.stdin.is_terminal && world.stderr.is_terminal {
        world.stderr.write(format!("Paste the {what}, which is not shown, and press Enter: "))?;
        rpassword::read_password().map(String::into_bytes)
    } else {
        world.stdin.read(|input| files::read_limited(input, 0, MOST_SECRET_BYTES))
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

pub fn run(invocation: &Invocation, api: &Arc<Api>, login: &Login) -> Result<Exit> {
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
    let mut would = json!({"log_in": api.name, "profile": profile, "scopes": scopes});
    if let Some(via) = &login.via {
        let base = settings
            .connect(home, api.registered_name(), &api.info)
            .and_then(|connection| connection.servers.base(&[]));
        json::extend(&mut would, json!({"via": via, "base_url": base.ok().map(String::from)}));
    }
    invocation.change(would, || {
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
    api: &Arc<Api>,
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
        Flow::Password => login::Flow::Password,
        Flow::Jwt => login::Flow::Jwt,
    });
    if let Some(name) = &login.via {
        return through(invocation, &home, api, name, login);
    }
    let is_for_user = flow.is_none() && auth.asked_identity() != Some(Identity::Bot);
    if flow == Some(login::Flow::Password) || is_for_user && auth.takes_only_passwords() {
        let (user, secret) = read_password(invocation, &auth, true)?;
        return auth.log_in_with_password(user, secret, None, scopes);
    }
    if is_for_user
        && !auth.offers_oauth()
        && !auth.offers_app_tokens()
        && let [first, others @ ..] = &via::likely(api)?[..]
    {
        let others = if others.is_empty() { String::new() } else { format!(", as may {}", text::listing(others, 4)) };
        return Err(Error::usage(format!(
            "the description names no OAuth endpoints. Its {first} seems to log in{others}"
        ))
        .suggest(auth.login(Identity::User, LoginWay::Via(first.clone()))));
    }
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
