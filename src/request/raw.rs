//! The raw tier's method and path: where they lead, and which operation they are.

use std::sync::Arc;

use url::Url;

use crate::catalog::Api;
use crate::config::Servers;
use crate::error::{Control, Error, Result, Task, phrase};
use crate::model::{self, Operation, Risk};
use crate::{json, text};

/// The operation and URL of a raw call. `{placeholders}` in the path are taken out of `params`.
pub fn locate(
    api: &Api,
    servers: &Servers,
    method: &str,
    typed: &str,
    params: &mut json::Object,
) -> Result<(Arc<Operation>, Url)> {
    let method = method.to_ascii_uppercase();
    if method.is_empty() || !method.bytes().all(|letter| letter.is_ascii_alphabetic() || letter == b'-') {
        return Err(Error::usage(format!("{method:?} is not an HTTP method"))
            .suggest(Task::CallRaw("GET".to_owned(), "/path".to_owned())));
    }
    if matches!(typed.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic()) {
        return Err(Error::input(format!(
            "{typed:?} is a Windows path: Git Bash rewrites an argument that starts with a slash"
        ))
        .suggest("Leave out the path's first slash, or set MSYS_NO_PATHCONV=1."));
    }
    let (path, query) =
        typed.split_once('?').map_or((typed, String::new()), |(path, query)| (path, format!("?{query}")));
    let path = model::fill(path, |name| {
        let value = params
            .shift_remove(name)
            .map(|value| text::percent_encode(&json::to_text(&value)))
            .filter(|value| !value.is_empty());
        value.ok_or_else(|| {
            Error::input(format!("the path's {{{name}}} is missing or empty")).suggest("Put the value in the path.")
        })
    })?;
    let is_full_url = path.split('/').next().is_some_and(|first| first.ends_with(':'));
    let segments = || path.trim_start_matches('/').split('/').skip(if is_full_url { 3 } else { 0 });
    let has_gap = path.starts_with("//")
        || segments().collect::<Vec<_>>().split_last().is_some_and(|(_, inner)| inner.contains(&""));
    if typed.contains(char::is_control)
        || text::percent_decode(&path).contains(char::is_control)
        || typed.contains('#')
        || path.contains('\\')
    {
        return Err(Error::input("the path holds a control character, a # or a backslash")
            .suggest("Write # as %23 and \\ as %5C."));
    }
    if has_gap || segments().any(|segment| matches!(text::percent_decode(segment).trim(), "." | "..")) {
        return Err(Error::input(format!("{path:?} has a segment that is empty, . or .."))
            .suggest("Check that each shell variable in the path is set."));
    }

    let url = if is_full_url {
        full_url(servers, &format!("{path}{query}"))?
    } else {
        on_server(api, servers, &method, &path, &query)?
    };
    let operation = operation_at(api, servers, &method, &url)?;
    let takes_one_more = || Ok::<_, Error>(!routes(api, servers, &method, &format!("{}x", url.path()))?.is_empty());
    let is_described_so = operation.path.ends_with('/') && !operation.name.is_empty();
    if operation.risk == Risk::Destructive && path.ends_with('/') && !is_described_so && takes_one_more()? {
        return Err(Error::input(format!("{path:?} ends where an id is expected"))
            .suggest("Check that each shell variable in the path is set."));
    }
    Ok((operation, url))
}

fn full_url(servers: &Servers, typed: &str) -> Result<Url> {
    let url = model::http_url(typed).map_err(|cause| Error::input(cause).suggest("Give only the path."))?;
    let own = servers.replacement().map_or_else(|| servers.declared_urls(), |base| vec![base.clone()]);
    if own.iter().any(|known| known.origin() == url.origin()) {
        return Ok(url);
    }
    let origins: Vec<_> = own.iter().map(model::origin).collect::<indexmap::IndexSet<_>>().into_iter().collect();
    Err(Error::input(format!("{} is not this API's origin ({})", model::origin(&url), text::listing(&origins, 3)))
        .suggest(phrase!("Give only the path, or choose the API with ", Control::Api.set_to("NAME"), ".")))
}

fn on_server(api: &Api, servers: &Servers, method: &str, path: &str, query: &str) -> Result<Url> {
    let path = format!("/{}", path.trim_start_matches('/'));
    let described = api.route(method, &path)?.first().map(|name| api.operation(name)).transpose()?.flatten();
    let base = servers.base(described.as_ref().map_or(&[], |operation| &operation.servers))?;
    let prefix = base.path().trim_end_matches('/');
    // Vendors' pages show paths both with and without the server's own.
    let has_prefix = described.is_none() && path.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('/'));
    let is_given = |pair: &str| query.split(['?', '&']).any(|given| given.split('=').next() == pair.split('=').next());
    let fixed: Vec<&str> =
        base.query().into_iter().flat_map(|own| own.split('&')).filter(|pair| !is_given(pair)).collect();
    let query = if fixed.is_empty() {
        query.to_owned()
    } else {
        format!("?{}{}", fixed.join("&"), query.replacen('?', "&", 1))
    };
    model::http_url(&format!("{}{}{path}{query}", model::origin(&base), if has_prefix { "" } else { prefix }))
        .map_err(Error::input)
}

fn routes(api: &Api, servers: &Servers, method: &str, path: &str) -> Result<Vec<String>> {
    let mut each = servers.relative_paths(path).into_iter().map(|relative| api.route(method, relative));
    each.find(|names| names.as_ref().map_or(true, |names| !names.is_empty())).unwrap_or(Ok(Vec::new()))
}

/// The operation that a URL belongs to, or one that stands for an undescribed endpoint.
pub fn operation_at(api: &Api, servers: &Servers, method: &str, url: &Url) -> Result<Arc<Operation>> {
    let mut matches = Vec::new();
    for name in routes(api, servers, method, url.path())? {
        matches.extend(api.operation(&name)?);
    }
    // Where one path has several operations, the query says which. In doubt, the riskiest counts.
    let query = url.query().unwrap_or_default();
    let fit = |operation: &Arc<Operation>| {
        let fixed: Vec<_> = operation.path.split(['?', '#', '&']).skip(1).collect();
        let present = fixed
            .iter()
            .filter(|pair| query.split('&').any(|given| given == **pair || given.split('=').next() == Some(pair)))
            .count();
        (present, operation.risk)
    };
    if let Some(operation) = matches.into_iter().max_by_key(fit) {
        return Ok(operation);
    }
    let info = &api.info;
    let mut operation = Operation {
        method: method.to_owned(),
        path: url.path().to_owned(),
        security: info.security.clone(),
        paging: info.paging.clone(),
        idempotency: info.idempotency.clone().filter(|rule| rule.covers(method)),
        ..Operation::default()
    };
    operation.infer_risk(operation.reading_verb(&model::ReadSigns::default()).is_some());
    Ok(Arc::new(operation))
}
