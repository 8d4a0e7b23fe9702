//! The surroundings with their configuration read: the user's own, joined with a trusted project's.

use std::sync::Arc;

use super::trust::Trust;
use super::{ApiConfig, Config, Paths, Project, is_policy};
use crate::bundle::BUILT_IN_API;
use crate::error::{Error, Kind, Result, Task, phrase};
use crate::world::World;

/// What every command starts from.
#[derive(Clone)]
pub struct Home {
    pub world: Arc<World>,
    pub paths: Arc<Paths>,
    /// The settings in force. Of policy it has only the user's.
    pub config: Arc<Config>,
    pub own_config: Arc<Config>,
    pub project: Option<Arc<Project>>,
}

/// Whether a setting has a say in where a credential goes.
fn steers(key: &str) -> bool {
    !(is_policy(key) || key.starts_with("default.") || ["timeout", "retries", "max-retry-wait"].contains(&key))
}

impl Home {
    pub fn open(world: Arc<World>) -> Result<Self> {
        let paths = Paths::of(&world);
        let config = Arc::new(Config::read(&paths.config_file())?);
        let project = world.folder.as_ref().map(|folder| Project::find(folder, &paths)).transpose()?.flatten();
        let own = Self { world, paths: Arc::new(paths), own_config: Arc::clone(&config), config, project: None };
        Ok(project.map_or(own.clone(), |project| own.within(project)))
    }

    pub fn within(&self, project: Project) -> Self {
        let (project, mut config) = (Arc::new(project), (*self.own_config).clone());
        let home = Self { project: Some(Arc::clone(&project)), ..self.clone() };
        for (name, theirs) in project.config.apis.iter().filter(|(name, _)| project.is_trusted() && *name != "*") {
            let (own, is_separate) = (config.apis.remove(name).unwrap_or_default(), home.is_separate(name));
            let mut joined = ApiConfig { origins: own.origins.clone(), ..ApiConfig::default() };
            own.profiles.keys().chain(theirs.profiles.keys()).for_each(|profile| _ = joined.under(Some(profile)));
            let of_project = theirs.each().filter(|(_, key, _)| !is_policy(key));
            for (profile, key, value) in
                of_project.chain(own.each().filter(|(_, key, _)| !is_separate || is_policy(key)))
            {
                joined.under(profile).insert(key.clone(), value.clone());
            }
            config.apis.insert(name.clone(), joined);
        }
        // After a change it still counts where it leads to a refusal, so that no call goes to another API instead.
        let counts =
            |name: &String| project.is_trusted() || matches!(project.trust, Trust::Outdated) && project.sets_up(name);
        config.default_api = project.config.default_api.clone().filter(counts).or(config.default_api);
        Self { config: Arc::new(config), ..home }
    }

    pub fn without_project(&self) -> Self {
        Self { config: Arc::clone(&self.own_config), project: None, ..self.clone() }
    }

    pub fn trusted_project(&self) -> Option<&Project> {
        self.project.as_deref().filter(|project| project.is_trusted())
    }

    /// The trusted project, where it brings this API's description.
    pub fn project_with(&self, name: &str) -> Option<&Project> {
        self.trusted_project().filter(|project| project.parts.get(name).is_some_and(|parts| parts.source.is_some()))
    }

    pub fn has_own(&self, name: &str) -> bool {
        name == BUILT_IN_API || self.paths.api_file(name).exists()
    }

    /// Whether the project's API only shares its name with one of the user's, and so gets none of its settings or logins.
    pub fn is_separate(&self, name: &str) -> bool {
        let Some(project) = self.project.as_ref() else { return false };
        let (Trust::Given { like_own }, Some(theirs)) = (&project.trust, project.config.apis.get(name)) else {
            return false;
        };
        let is_own_too =
            |setting| self.own_config.apis.get(name).is_some_and(|own| own.each().any(|own| own == setting));
        let names_same_origins = self.project_with(name).is_none() || like_own.iter().any(|like| like == name);
        self.has_own(name) && !(names_same_origins && theirs.each().filter(|(_, key, _)| steers(key)).all(is_own_too))
    }

    /// The name under which an API's logins are stored.
    pub fn login_name(&self, name: &str) -> String {
        let is_projects = self.is_separate(name) || self.project_with(name).is_some() && !self.has_own(name);
        self.project
            .as_ref()
            .filter(|_| is_projects)
            .map_or(name.to_owned(), |project| format!("{name}@{}", project.id))
    }

    /// Refuses an API that only trust would bring, or that was the project's until its files changed.
    pub fn check_trusted(&self, name: &str) -> Result<()> {
        let Some(project) = self.project.as_ref().filter(|project| project.sets_up(name)) else { return Ok(()) };
        let state = match project.trust {
            Trust::Outdated => "it or one of its files has changed since it was trusted",
            Trust::NotGiven if !self.has_own(name) => "it is not trusted yet",
            _ => return Ok(()),
        };
        let message = format!("{name} is set up by {}, and {state}", project.file().display());
        Err(Error::new(Kind::ConfirmationRequired, message).suggest(Task::Trust))
    }

    /// Refuses to change here what the project decides.
    pub fn check_own(&self, name: &str) -> Result<()> {
        let is_projects = self.project_with(name).is_some() || self.is_separate(name);
        let Some(project) = self.project.as_ref().filter(|_| is_projects) else { return Ok(()) };
        Err(Error::usage(format!("in this folder, {name} is set up by {}", project.file().display())).suggest(phrase!(
            "For an API of your own, go to another folder. Otherwise edit that file, and then: ",
            Task::Trust
        )))
    }
}
