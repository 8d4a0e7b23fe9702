//! `ocli init` and `ocli trust`.

use serde_json::json;

use crate::catalog::{Api, registry};
use crate::cli::output::yaml;
use crate::cli::{Exit, Invocation, terminal};
use crate::config::PROJECT_FILE;
use crate::engine::share::Share;
use crate::engine::trust;
use crate::error::{Again, Control, Error, Kind, Result, Task, phrase};
use crate::pipeline::Consent;
use crate::{json, text};

pub fn init(invocation: &Invocation) -> Result<Exit> {
    let (project, own) = (&invocation.selection.home.project, invocation.selection.home.without_project());
    let folder = project.as_ref().map(|project| &project.folder).or(own.world.folder.as_ref());
    let folder = folder.ok_or_else(|| Error::failed("there is no working folder"))?;
    let mut names = match &invocation.options.api {
        Some(name) => vec![Api::open(&own, name)?.name.clone()],
        None => registry::names(&own).into_iter().filter(|name| registry::is_registered(&own, name)).collect(),
    };
    if names.is_empty() {
        return Err(
            Error::usage("no API is registered, so there is nothing to write").suggest(Task::AddApi("NAME".to_owned()))
        );
    }
    names.retain(|name| project.as_ref().is_none_or(|project| !project.parts.contains_key(name)));
    if names.is_empty() {
        return Err(Error::new(
            Kind::AlreadyExists,
            format!("{} has that already", folder.join(PROJECT_FILE).display()),
        )
        .suggest("Edit it, or remove an API's table from it to have that written again."));
    }
    let share = Share::plan(&own, folder, &names)?;
    let files: Vec<&String> = share.files.iter().map(|(path, _)| path).collect();
    let left_out = Some(&share.left_out).filter(|keys| !keys.is_empty());
    let report = json!({"project": folder.join(PROJECT_FILE), "apis": names, "files": files, "left_out": left_out, "next": "ocli trust"});
    let report = json::without_nulls(report);
    invocation.change(report.clone(), || share.write().map(|()| report))
}

pub fn trust(invocation: &Invocation) -> Result<Exit> {
    let home = &invocation.selection.home;
    let project = home.project.as_ref().ok_or_else(|| {
        Error::new(Kind::NotFound, format!("there is no {PROJECT_FILE} in this folder or above it"))
            .suggest(crate::cli::spelling::run("ocli init".to_owned()))
    })?;
    project.checked_paths()?;
    let summary = trust::summary(project);
    invocation.change(summary.clone(), || {
        if !(invocation.options.controls.confirmed || project.is_trusted() || is_accepted(invocation, &summary)) {
            let message = phrase!(
                "a project can run commands and choose where your tokens go. Trusting what `details` lists needs ",
                Control::Yes
            );
            let mut error = Error::new(Kind::ConfirmationRequired, message);
            error.details = Some(summary);
            return Err(error.suggest(Again::with(Control::Yes)));
        }
        trust::accept(home, project, &invocation.options.settings)?;
        Ok(json!({"trusted": project.file(), "apis": Vec::from_iter(project.parts.keys())}))
    })
}

fn is_accepted(invocation: &Invocation, summary: &serde_json::Value) -> bool {
    let question = format!("{}Trust this?", text::printable(&yaml::render(summary, yaml::Look::Exact)));
    terminal::ask(invocation.world(), &question) == Consent::Given
}
