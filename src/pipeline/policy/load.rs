//! From one file's settings to its policies, each with the hosts that it binds.

use std::path::Path;
use std::sync::Arc;

use url::Url;

use super::rules::{Describer, Policy};
use super::{Caller, host_of, patterns, unusable};
use crate::catalog::{Api, Standing, registry};
use crate::config::{ApiConfig, Config, Home, POLICY_KEYS, Profile, Servers, Settings};
use crate::error::Result;
use crate::{model, text};

pub struct Loader<'a> {
    pub home: &'a Home,
    pub caller: Option<Caller<'a>>,
    pub file: &'a Path,
    pub author: Author,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    User,
    Administrator,
    Project,
}

fn has_rules(settings: &Settings) -> bool {
    POLICY_KEYS.iter().any(|key| settings.contains_key(*key))
}

fn hosts_of<'a>(servers: impl IntoIterator<Item = &'a Servers>) -> Vec<String> {
    servers.into_iter().flat_map(Servers::all_urls).map(|url| host_of(&url)).collect()
}

impl Loader<'_> {
    pub fn read(&self, config: &Config) -> Result<Vec<Policy>> {
        let mut policies = Vec::new();
        for (name, api) in &config.apis {
            if has_rules(&api.settings) {
                policies.push(self.of_api(name, api)?);
            }
            for (profile, settings) in api.profiles.iter().filter(|(_, settings)| has_rules(settings)) {
                // The API's own `allow` holds anyway, and may vouch for a POST that reads.
                let allowed = api.settings.get_key_value("allow").into_iter();
                let settings = allowed.chain(settings).map(|(key, value)| (key.clone(), value.clone())).collect();
                let hosts = self.hosts_of_profile(name, profile)?;
                policies.push(Policy { profile: Some(profile.clone()), settings, hosts, ..self.of_api(name, api)? });
            }
        }
        Ok(policies)
    }

    fn of_api(&self, name: &str, api: &ApiConfig) -> Result<Policy> {
        let owner = self.owner(name)?;
        let origin = |written: &String| {
            let url = model::absolute(written, None).filter(|_| !written.contains('*'));
            url.ok_or_else(|| unusable(self.file, &format!("{written:?} is no origin, as https://HOST is")))
        };
        let listed = api.origins.iter().map(origin).collect::<Result<Vec<Url>>>()?;
        // A project's API exists only once the project is trusted.
        let is_to_come = self.author == Author::Project || self.home.project_with(name).is_some();
        if owner.is_none() && listed.is_empty() && name != "*" && !is_to_come {
            // The user's own policy outlives its API, so there only a slip in the name is refused.
            let known = registry::names(self.home);
            if self.author == Author::Administrator
                || known.iter().any(|known| text::squash(known) == text::squash(name))
            {
                let near = text::did_you_mean(name, known.iter().map(String::as_str));
                return Err(unusable(self.file, &format!("no API is named {name:?}{near}, and it lists no origins")));
            }
        }
        let hosts = listed.iter().map(host_of).chain(hosts_of(owner.iter().flat_map(|owner| &owner.servers)));
        // With no API of that name here, the caller's description is all there is to name a call by.
        let callers = |caller: Caller| Describer { api: Arc::clone(caller.api), servers: vec![caller.servers.clone()] };
        Ok(Policy {
            api_name: name.to_owned(),
            profile: None,
            name_prefix: owner.as_ref().map(|owner| patterns::name_prefix(name, &owner.api)).transpose()?.flatten(),
            file: self.file.to_owned(),
            settings: api.settings.clone(),
            hosts: (name != "*").then(|| hosts.collect()),
            prefixes: listed.iter().map(|url| url.path().trim_end_matches('/').to_owned()).collect(),
            // An administrator's rule cannot rest on a description that the user can rewrite, nor a user's on a project's.
            trusts_risks: owner.as_ref().is_some_and(|owner| match self.author {
                Author::Administrator => owner.api.standing == Standing::BuiltIn,
                Author::User => self.home.project_with(name).is_none(),
                Author::Project => true,
            }),
            is_projects: self.author == Author::Project,
            is_callers: self.caller.is_some_and(|caller| caller.api.name == name),
            describer: owner.or_else(|| self.caller.map(callers)),
        })
    }

    /// A profile's rules bind every call under it, and any other call to a server that only it has.
    fn hosts_of_profile(&self, name: &str, profile: &str) -> Result<Option<Vec<String>>> {
        if self.caller.is_some_and(|caller| (name == "*" || caller.api.name == name) && caller.profile == profile) {
            return Ok(None);
        }
        let Some(owner) = self.owner(name)? else { return Ok(Some(Vec::new())) };
        let (mut own, mut others) = (None, Vec::new());
        for (known, servers) in self.home.config.profiles(name).zip(&owner.servers) {
            let host = servers.base_with(servers.from_profile.as_ref(), &[]).ok().map(|url| host_of(&url));
            if known == profile { own = Some(host) } else { others.extend(host) }
        }
        // A project's profiles exist only once it is trusted.
        let own = own.or((self.author == Author::Project).then_some(None));
        let own = own.ok_or_else(|| unusable(self.file, &format!("{name} has no profile {profile:?}")))?;
        Ok(Some(own.into_iter().filter(|host| !others.contains(host)).collect()))
    }

    /// The API that a policy is for, with its servers under each of its profiles, and last the caller's.
    fn owner(&self, name: &str) -> Result<Option<Describer>> {
        let home = self.home;
        if !registry::exists(home, name) {
            return Ok(None);
        }
        let own = self.caller.filter(|caller| caller.api.name == name);
        let api = own.map_or_else(|| Api::open(home, name), |caller| Ok(Arc::clone(caller.api)))?;
        let of_profile = |profile| {
            Servers::new(&home.world, Some(name), &api.info, &Profile::select(home, name, Some(profile))?, None)
        };
        let mut servers = home.config.profiles(name).map(of_profile).collect::<Result<Vec<_>>>()?;
        servers.extend(own.map(|caller| caller.servers.clone()));
        Ok(Some(Describer { api, servers }))
    }
}
