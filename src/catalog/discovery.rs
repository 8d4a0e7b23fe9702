//! Finds a description from a server's address or its docs page, with a bounded number of GETs.

use std::collections::VecDeque;

use indexmap::IndexSet;
use serde_json::Value;
use url::Url;

use super::{Download, Fetch};
use crate::error::{Error, Hint, Kind, Task};
use crate::openapi::{self, MAX_DESCRIPTION_BYTES};
use crate::{html, json, model, text};

const MOST_REQUESTS: usize = 100;
const MOST_LINKS_OF_A_PAGE: usize = 12;
const LARGEST_PAGE: usize = 4 << 20;

/// Where frameworks and servers publish theirs.
#[rustfmt::skip]
const USUAL: [&str; 32] = [
    "openapi.json", "swagger.json", "openapi.yaml", "swagger.yaml", "v3/api-docs", "v2/api-docs", "api-docs",
    "api-docs.json", "api-json", "docs-json", "swagger/v1/swagger.json", "openapi/v1.json", "swagger/doc.json",
    "swagger.v1.json", "api/schema/", "schema/", "schema/openapi.json", "swagger/?format=openapi", "q/openapi",
    "openapi", "openapi/v2", "apispec_1.json", "documentation/json", "docs/json", "docs/api.json", "api/docs.json",
    "api-docs/v1/swagger.yaml", "public/openapi3.json", "doc", "server/specs/oas", "api/v1/_openapi",
    "v1/sys/internal/specs/openapi",
];
/// Where an application is often mounted within another.
const MOUNTS: [&str; 6] = ["api", "api/v1", "v1", "api/v2", "v2", "api/v3"];
const PAGES: [&str; 7] = ["docs", "redoc", "swagger/", "swagger-ui/index.html", "api/docs/", "api-docs/", "scalar"];

pub struct Found {
    pub url: Url,
    has_operations: bool,
    names_server: bool,
}

/// What a search that found nothing has to tell.
#[derive(Default)]
pub struct Trail {
    tried: IndexSet<Url>,
    /// Links to origins that are not allowed.
    elsewhere: IndexSet<Url>,
    empty: Option<Url>,
    refusal: Option<Error>,
}

struct Search<'a> {
    given: &'a Url,
    allowed_origins: &'a [String],
    fetch: &'a Fetch,
    trail: Trail,
    bytes: u64,
    is_unreachable: bool,
}

/// Whether a URL names a document itself, so that there is nothing to look for.
pub fn is_file(url: &Url) -> bool {
    [".json", ".yaml", ".yml"].iter().any(|ending| url.path().to_lowercase().ends_with(ending))
}

pub fn find(given: &Url, allowed_origins: &[String], fetch: &Fetch) -> Result<Url, Box<Trail>> {
    let mut search = Search { given, allowed_origins, fetch, trail: Trail::default(), bytes: 0, is_unreachable: false };
    let root = given.join("/").unwrap_or_else(|_| given.clone());
    let folder = given.join(&format!("{}/", given.path().trim_end_matches('/'))).unwrap_or_else(|_| root.clone());
    let under = |base: &Url, paths: &[&str]| paths.iter().flat_map(|path| base.join(path)).collect::<Vec<_>>();
    let mounted =
        MOUNTS.iter().flat_map(|mount| folder.join(&format!("{mount}/"))).flat_map(|mount| under(&mount, &USUAL[..2]));
    let rounds = [
        vec![given.clone()],
        under(&root, &[".well-known/api-catalog"]),
        under(&folder, &USUAL),
        mounted.collect(),
        under(&folder, &PAGES),
        under(&root, &USUAL),
    ];
    match rounds.into_iter().find_map(|round| search.best_of(round)) {
        Some(found) => Ok(found.url),
        None => Err(Box::new(search.trail)),
    }
}

impl Search<'_> {
    /// Follows what each place links to. Of several descriptions, one that says where its server is wins.
    fn best_of(&mut self, places: Vec<Url>) -> Option<Found> {
        let (mut open, mut best) = (VecDeque::from(places), None);
        while let Some(url) = open.pop_front() {
            let Some(download) = self.get(&url) else { continue };
            let document =
                text::decode(&download.bytes).ok().and_then(|text| openapi::parse(&text).ok()).unwrap_or_default();
            match as_description(&url, &document) {
                Some(found) if url == *self.given || found.has_operations && found.names_server => return Some(found),
                Some(found) if found.has_operations => best = best.or(Some(found)),
                Some(found) => self.trail.empty = Some(found.url),
                None => open.extend(links(&download, &document).into_iter().take(MOST_LINKS_OF_A_PAGE)),
            }
        }
        best
    }

    fn get(&mut self, url: &Url) -> Option<Download> {
        if url.origin() != self.given.origin() && !self.allowed_origins.contains(&model::origin(url)) {
            self.trail.elsewhere.insert(url.clone());
            return None;
        }
        let is_spent =
            self.is_unreachable || self.trail.tried.len() >= MOST_REQUESTS || self.bytes > MAX_DESCRIPTION_BYTES;
        if is_spent || !self.trail.tried.insert(url.clone()) {
            return None;
        }
        let download = (self.fetch)(url).map_err(|error| {
            self.is_unreachable = error.kind == Kind::RateLimited
                || error.kind == Kind::PolicyDenied && url == self.given
                || error.status.is_none() && matches!(error.kind, Kind::Unavailable | Kind::Failed);
            let is_telling = error.kind.is_about_access() || error.kind == Kind::InvalidDescription;
            self.trail.refusal = self
                .trail
                .refusal
                .take()
                .filter(|_| !self.is_unreachable)
                .or(Some(error).filter(|_| is_telling || self.is_unreachable));
        });
        download.ok().inspect(|download| self.bytes += download.bytes.len() as u64)
    }
}

fn as_description(url: &Url, document: &Value) -> Option<Found> {
    let is_version = |key: &&str| document[*key].is_string() || document[*key].is_number();
    let has = |key: &str| {
        json::fields(&document[key]).count() + json::items(&document[key]).len() > 0 || document[key].is_string()
    };
    ["openapi", "swagger"].iter().any(is_version).then(|| Found {
        url: url.clone(),
        has_operations: has("paths"),
        names_server: ["servers", "host", "basePath"].into_iter().any(has),
    })
}

/// Where a page, a script or a catalogue says that a description, or the next step towards one, is.
fn links(page: &Download, document: &Value) -> IndexSet<Url> {
    const ATTRIBUTES: [&str; 5] = ["spec-url", "data-url", "data-source", "data-spec-url", "apidescriptionurl"];
    let in_header = page.link_header.split('<').filter(|link| link.contains("service-desc"));
    let mut found: Vec<String> = in_header.filter_map(|link| Some(link.split_once('>')?.0.to_owned())).collect();
    let in_catalogue = json::items(&document["linkset"]).iter().flat_map(|set| json::items(&set["service-desc"]));
    found.extend(in_catalogue.map(|link| json::to_text(&link["href"])));
    let bytes = &page.bytes[..page.bytes.len().min(LARGEST_PAGE)];
    if bytes.trim_ascii_start().starts_with(b"<") {
        let tags = html::tags(bytes);
        let is_viewer = ["swagger", "redoc", "scalar", "rapi-doc", "elements-api"]
            .iter()
            .any(|name| String::from_utf8_lossy(bytes).to_lowercase().contains(name));
        for tag in &tags {
            found.extend(
                tag.get("href")
                    .filter(|_| tag.get("rel").is_some_and(|rel| rel.contains("service-desc")))
                    .map(str::to_owned),
            );
            let is_setup = |script: &&str| ["init", "config"].iter().any(|word| script.contains(word));
            let named = ATTRIBUTES.iter().filter_map(|name| tag.get(name)).chain(tag.get("src").filter(is_setup));
            found.extend(named.filter(|_| is_viewer).map(str::to_owned));
            found.extend(in_script(if is_viewer && tag.name == "script" { &tag.text } else { "" }));
        }
    } else if page.url.path().ends_with(".js") || document.get("urls").or(document.get("configUrl")).is_some() {
        found.extend(in_script(&String::from_utf8_lossy(bytes)));
    }
    // A viewer that has not been set up shows Swagger's own sample.
    let is_own = |url: &Url| url.host_str() != Some("petstore.swagger.io");
    found
        .iter()
        .filter(|link| !link.is_empty())
        .flat_map(|link| model::join_url(&page.url, link))
        .filter(is_own)
        .collect()
}

/// The URLs in a viewer's configuration.
fn in_script(script: &str) -> Vec<String> {
    const SETTING: &str = r#"\b(?:(?:url|configUrl|specUrl)["']?\s*[:=]|Redoc\.init\()\s*["'`]([^"'`\s]{1,2000})["'`]"#;
    let Some(setting) = (!script.is_empty()).then(|| fancy_regex::Regex::new(SETTING).ok()).flatten() else {
        return Vec::new();
    };
    let unescaped =
        |written: &str| serde_json::from_str(&format!("\"{written}\"")).unwrap_or_else(|_| written.to_owned());
    setting.captures_iter(script).flatten().map(|found| unescaped(&found[1])).collect()
}

impl Trail {
    /// `first` is what was wrong with the address itself.
    pub fn explain(self, first: Error) -> Error {
        let mut error = self.refusal.filter(|_| !first.kind.is_temporary()).unwrap_or(first);
        let paths: Vec<&str> = self.tried.iter().skip(1).map(Url::path).collect();
        if !paths.is_empty() {
            error.remarks.push(format!("No description was found at {}", text::listing(&paths, 8)).into());
            error.details = Some(serde_json::json!({"tried": paths}));
        }
        let hint: Hint = match (self.elsewhere.first(), self.empty) {
            (_, Some(url)) => format!(
                "The one at {url} has no operations. If it wants a login, set the token, and give the base URL too."
            )
            .into(),
            (Some(url), _) => {
                error.remarks.push(format!("It links to {}, on another origin", openapi::display(url)).into());
                Task::AllowOrigin(model::origin(url)).into()
            }
            _ if error.kind == Kind::NotFound => "Give the URL of the description itself, or of its docs page.".into(),
            _ => return error,
        };
        error.suggest(hint)
    }
}

/// Whether the server at the `given` address is the one to call, whichever the description declares. A docs site is not.
pub fn is_the_server(given: &Url, declared: &Url) -> bool {
    const OF_DOCS: [&str; 8] = ["docs", "doc", "apidocs", "developer", "developers", "reference", "www", "swagger"];
    let (host, theirs) = (given.host_str().unwrap_or_default(), declared.host_str().unwrap_or_default());
    let is_docs_site = OF_DOCS.contains(&host.split(['.', '-']).next().unwrap_or_default())
        || host.ends_with(".github.io")
        || theirs.ends_with(&format!(".{host}"));
    !is_docs_site || model::is_loopback(declared)
}
