//! Which proxy a request goes through. The client reads the environment and the system's settings itself.

use std::net::TcpStream;
use std::time::Duration;

use url::Url;

use crate::config::Profile;
use crate::model;
use crate::world::World;

pub struct Proxies {
    /// The profile's, which takes every request.
    pub own: Option<String>,
    exceptions: Vec<String>,
}

fn in_environment<'a>(world: &'a World, name: &str) -> Option<(String, &'a str)> {
    [name.to_uppercase(), name.to_owned()].into_iter().find_map(|name| world.variable(&name).map(|value| (name, value)))
}

impl Proxies {
    pub fn of(world: &World, profile: &Profile) -> Self {
        let exceptions = in_environment(world, "no_proxy").map_or("", |(_, list)| list).split(',');
        let exceptions = exceptions.map(|each| each.trim().to_lowercase()).filter(|each| !each.is_empty()).collect();
        Self { own: profile.text("proxy").map(str::to_owned), exceptions }
    }

    /// Whether the environment's proxy is to be passed by. For loopback it would see the token in clear, and reach
    /// its own machine in place of this one. The client knows no exception that has a port.
    pub fn is_direct(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let places = [host.to_owned(), format!("{host}:{}", url.port_or_known_default().unwrap_or_default())];
        let covers = |exception: &String| {
            let domain = exception.trim_start_matches(['*', '.']);
            domain.is_empty() || places.iter().any(|place| place == domain || place.ends_with(&format!(".{domain}")))
        };
        model::is_loopback(url) || self.exceptions.iter().any(covers)
    }

    /// The proxy for a URL, with the setting or the variable that names it.
    pub fn for_url(&self, world: &World, url: &Url) -> Option<(String, Url)> {
        let of_scheme =
            || in_environment(world, &format!("{}_proxy", url.scheme())).or(in_environment(world, "all_proxy"));
        let own = self.own.as_deref().map(|own| ("proxy".to_owned(), own));
        let (name, written) = own.or_else(|| of_scheme().filter(|_| !self.is_direct(url)))?;
        Some((
            name,
            Url::parse(&if written.contains("://") { written.to_owned() } else { format!("http://{written}") }).ok()?,
        ))
    }
}

/// Whether anything takes a connection at a URL's host and port.
pub fn is_listening(url: &Url) -> std::io::Result<()> {
    const SOCKS_PORT: u16 = 1080;
    let attempts = url
        .socket_addrs(|| Some(SOCKS_PORT))?
        .into_iter()
        .map(|at| TcpStream::connect_timeout(&at, Duration::from_secs(5)));
    let mut last = Err(std::io::ErrorKind::NotFound.into());
    for attempt in attempts {
        last = attempt.map(drop);
        if last.is_ok() {
            break;
        }
    }
    last
}
