//! Errors for a built-in's line, with what was probably meant.

use clap::error::{ContextKind, ErrorKind};

use super::grammar::{Auth, BuiltIn};
use crate::cli::line::Token;
use crate::cli::{Invocation, spelling};
use crate::error::{Again, Correction, Error, Name, Slip};
use crate::{request, text};

/// A reserved flag that the built-in would ignore, although its user expects it to matter.
pub(super) fn unusable_flag<'a>(invocation: &'a Invocation, built_in: &BuiltIn) -> Option<&'a String> {
    let unusable: &[&str] = match built_in {
        BuiltIn::Batch { .. } => &["data", "params", "from-file", "include-headers"],
        BuiltIn::Mcp => &["data", "params", "from-file", "idempotency-key", "output", "jq"],
        BuiltIn::Auth(Auth::Login(login)) if login.via.is_some() => &["from-file", "mock", "page-all", "page-limit"],
        BuiltIn::Spec(_) | BuiltIn::Auth(_) | BuiltIn::Config(_) | BuiltIn::Doctor | BuiltIn::Init | BuiltIn::Trust => {
            &["data", "params", "from-file", "mock", "page-all", "page-limit"]
        }
        _ => &["data", "params", "from-file"],
    };
    let takes_no_rows = invocation.line.tokens.iter().find_map(|token| {
        if let Token::Flag(name, _) = token {
            Some(name).filter(|_| token.control() == Some(crate::error::Control::EachRow))
        } else {
            None
        }
    });
    takes_no_rows.or(invocation.line.tokens.iter().find_map(|token| {
        if let Token::Flag(name, _) = token { unusable.contains(&name.as_str()).then_some(name) } else { None }
    }))
}

pub(super) fn unknown_member(invocation: &Invocation, node: &clap::Command, path: &[String], typed: &str) -> Error {
    const OTHER_WORDS: [(&str, &str); 8] = [
        ("ls", "list"),
        ("rm", "remove"),
        ("delete", "remove"),
        ("delete", "unset"),
        ("remove", "unset"),
        ("create", "add"),
        ("whoami", "status"),
        ("validate", "check"),
    ];
    let members: Vec<&str> = node.get_subcommands().map(clap::Command::get_name).collect();
    let meant = OTHER_WORDS
        .iter()
        .find(|(other, own)| *other == typed && members.contains(own))
        .map(|(_, own)| *own)
        .or(text::nearest(typed, members.iter().copied()).first().copied());
    let group = path.join(" ");
    let corrected = meant.map(|meant| {
        invocation.render(&invocation.line.with_words(path.len() + 1, &[path, &[meant.to_owned()]].concat()))
    });
    Error::usage(format!("unknown command `{group} {typed}`. After `ocli {group}` come {}", members.join(", ")))
        .suggest(spelling::run(corrected.unwrap_or_else(|| format!("ocli {group} --help"))))
}

pub(super) fn refused_by_grammar(cause: &clap::Error, node: &clap::Command) -> Error {
    let typed = cause.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    match (cause.kind(), typed.strip_prefix("--").and_then(|flag| flag.split('=').next())) {
        (ErrorKind::UnknownArgument, Some(flag)) => {
            let own: Vec<&str> = node.get_arguments().filter_map(clap::Arg::get_long).collect();
            if ["password", "username", "user"].contains(&flag) && own.contains(&"via") {
                return Error::usage(format!("unknown flag --{flag}: a secret is never a flag's value"))
                    .suggest("Set OCLI_<API>_USERNAME and _PASSWORD, or pipe user:password to the command.");
            }
            let Some(near) = request::nearest_flag(flag, &own).first().copied() else {
                return Error::usage(format!("unknown flag --{flag}"));
            };
            if near == "with-token" || crate::secret::is_sensitive_name(flag) && own.contains(&"with-token") {
                return Error::usage(format!("unknown flag --{flag}: a secret is never a flag's value"))
                    .suggest("Pipe the token to the same command, with --with-token in place of that flag.");
            }
            let (meant, value) = if flag == "json" { ("format", Some(flag)) } else { (near, None) };
            let correction = Correction::new(Slip::Flag(flag.to_owned()), Name::given(meant), value);
            Error::usage(format!("unknown flag --{flag} (did you mean --{meant}?)"))
                .suggest(Again::Corrected(vec![correction]))
        }
        (ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand, _) => {
            let members: Vec<&str> = node.get_subcommands().map(clap::Command::get_name).collect();
            Error::usage(format!("`ocli {}` needs one more word: {}", node.get_name(), members.join(", ")))
        }
        _ => Error::usage(text::one_line(
            cause.to_string().trim_start_matches("error: ").split("\n\n").next().unwrap_or_default(),
        )),
    }
}
