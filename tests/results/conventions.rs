//! The ways in which real APIs page, each as an operation and the server behind it.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::fixtures::{digits, items, position, query};
use crate::support::{Ocli, Received, Reply, Server, description};

/// A request for part of a list of `size` items, from a server that gives at most `cap` at once.
pub struct Ask<'a> {
    request: &'a Received,
    size: usize,
    cap: usize,
}

struct Page {
    items: Value,
    /// Where the next page starts, if there is one.
    next: Option<usize>,
}

impl Page {
    /// With the characters that a careless client fails to escape.
    fn cursor(&self) -> Option<String> {
        self.next.map(|next| format!("c+/{next}=&"))
    }
}

impl Ask<'_> {
    fn from(&self, start: Option<usize>) -> Page {
        let start = start.unwrap_or(0).min(self.size);
        let end = self.size.min(start + self.cap);
        Page { items: items(start..end), next: (end < self.size).then_some(end) }
    }

    fn at(&self, parameter: &str) -> Page {
        self.from(position(self.request, parameter))
    }

    fn at_cursor(&self, cursor: Option<&str>) -> Page {
        assert!(cursor.is_none_or(|cursor| cursor.starts_with("c+/") && cursor.ends_with("=&")), "{cursor:?}");
        self.from(cursor.and_then(digits))
    }

    fn by_cursor(&self, parameter: &str) -> Page {
        self.at_cursor(self.request.query(parameter).as_deref())
    }

    fn after_id(&self, parameter: &str) -> Page {
        self.from(position(self.request, parameter).map(|last| last + 1))
    }

    fn numbered(&self, first: usize) -> (usize, Page) {
        let number = position(self.request, "page").unwrap_or(first).max(first);
        (number, self.from(Some((number - first) * self.cap)))
    }

    fn url(&self, parameter: &str, value: usize) -> String {
        format!("{}{}?{parameter}={value}", self.request.origin(), self.request.path())
    }

    fn pages(&self) -> usize {
        self.size.div_ceil(self.cap)
    }
}

pub struct Convention {
    pub name: &'static str,
    operation: Value,
    /// The query with which it can be paged where nothing describes it.
    pub undescribed: Option<&'static str>,
    /// Whether a reply itself says that more pages exist.
    pub announces_more: bool,
    serve: fn(&Ask) -> Reply,
}

impl Convention {
    fn new(name: &'static str, parameters: &[(&str, &str)], serve: fn(&Ask) -> Reply) -> Self {
        let parameters: Vec<_> = parameters.iter().map(|(name, kind)| query(name, kind)).collect();
        let operation = json!({"x-ocli-name": format!("{name}.list"), "parameters": parameters});
        Self { name, operation, undescribed: None, announces_more: true, serve }
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.operation[key] = value;
        self
    }

    fn posting(self, properties: Value) -> Self {
        let schema = json!({"type": "object", "properties": properties});
        self.with("x-ocli-risk", json!("read"))
            .with("requestBody", json!({"required": true, "content": {"application/json": {"schema": schema}}}))
    }

    fn raw(self, query: &'static str) -> Self {
        Self { undescribed: Some(query), ..self }
    }

    fn silent(self) -> Self {
        Self { announces_more: false, ..self }
    }

    fn is_post(&self) -> bool {
        self.operation.get("requestBody").is_some()
    }

    fn body(&self) -> &str {
        if self.is_post() { r#" --data '{"term":"x"}'"# } else { "" }
    }

    pub fn generated(&self) -> String {
        format!("{} list{}", self.name, self.body())
    }

    pub fn by_path(&self) -> String {
        format!("api {} /{}/things{}", if self.is_post() { "POST" } else { "GET" }, self.name, self.body())
    }

    pub fn by_undescribed_path(&self) -> Option<String> {
        Some(format!("api GET '/undescribed/{}/things{}'", self.name, self.undescribed?))
    }

    /// The call in each tier that reaches it.
    pub fn lines(&self) -> Vec<String> {
        [self.generated(), self.by_path()].into_iter().chain(self.by_undescribed_path()).collect()
    }
}

fn ok(body: Value) -> Reply {
    Reply::json(200, body)
}

fn by_cursor() -> Vec<Convention> {
    let text = json!({"type": "string"});
    vec![
        Convention::new("slack", &[("cursor", "string"), ("limit", "integer")], |ask| {
            let page = ask.by_cursor("cursor");
            let metadata = json!({"next_cursor": page.cursor().unwrap_or_default(), "warnings": ["old_client"]});
            ok(json!({"ok": true, "members": page.items, "response_metadata": metadata}))
        })
        .raw(""),
        Convention::new("google", &[("pageToken", "string"), ("maxResults", "integer")], |ask| {
            let page = ask.by_cursor("pageToken");
            let mut body = json!({"kind": "things", "defaultReminders": [{"minutes": 10}], "items": page.items});
            page.cursor().into_iter().for_each(|cursor| body["nextPageToken"] = cursor.into());
            ok(body)
        })
        .raw(""),
        Convention::new("google-sync", &[("pageToken", "string"), ("syncToken", "string")], |ask| {
            let page = ask.by_cursor("pageToken");
            ok(match page.cursor() {
                Some(cursor) => json!({"items": page.items, "nextPageToken": cursor}),
                None => json!({"items": page.items, "nextSyncToken": "for-tomorrow"}),
            })
        })
        .raw(""),
        Convention::new("lark", &[("page_token", "string"), ("page_size", "integer")], |ask| {
            let page = ask.by_cursor("page_token");
            let token = page.cursor().unwrap_or("stale".to_owned());
            let data = json!({"has_more": page.next.is_some(), "page_token": token, "items": page.items});
            ok(json!({"code": 0, "msg": "success", "data": data}))
        })
        .raw(""),
        Convention::new("kubernetes", &[("continue", "string"), ("limit", "integer")], |ask| {
            let page = ask.by_cursor("continue");
            let metadata = json!({"resourceVersion": "9", "continue": page.cursor().unwrap_or_default()});
            ok(json!({"kind": "ThingList", "metadata": metadata, "items": page.items}))
        })
        .raw(""),
        Convention::new("aws", &[("NextToken", "string"), ("MaxResults", "integer")], |ask| {
            let page = ask.by_cursor("NextToken");
            ok(json!({"Widgets": page.items, "NextToken": page.cursor()}))
        })
        .raw(""),
        Convention::new("deep-cursor", &[("cursor", "string")], |ask| {
            let page = ask.by_cursor("cursor");
            ok(json!({"widgets": page.items, "meta": {"pagination": {"next_cursor": page.cursor()}}}))
        })
        .raw(""),
        Convention::new("relay", &[("after", "string"), ("first", "integer")], |ask| {
            let page = ask.by_cursor("after");
            let info = json!({"hasNextPage": page.next.is_some(), "endCursor": page.cursor().unwrap_or("end".into())});
            ok(json!({"nodes": page.items, "pageInfo": info}))
        }),
        Convention::new("stripe", &[("starting_after", "string"), ("ending_before", "string")], |ask| {
            let page = ask.after_id("starting_after");
            ok(json!({"object": "list", "data": page.items, "has_more": page.next.is_some(), "url": "/v1/things"}))
        }),
        Convention::new("notion", &[], |ask| {
            let body = ask.request.json();
            assert_eq!(body["term"], "x");
            let page = ask.at_cursor(body["start_cursor"].as_str());
            ok(json!({"results": page.items, "next_cursor": page.cursor(), "has_more": page.next.is_some()}))
        })
        .posting(json!({"term": text, "start_cursor": text})),
        Convention::new("nested-body", &[], |ask| {
            let body = ask.request.json();
            assert_eq!(body["term"], "x");
            let page = ask.at_cursor(body["page"]["cursor"].as_str());
            ok(json!({"data": page.items, "meta": {"page": {"after": page.cursor()}}}))
        })
        .posting(json!({"term": text, "page": {"type": "object", "properties": {"cursor": text}}})),
    ]
}

fn by_link() -> Vec<Convention> {
    vec![
        Convention::new("github", &[("page", "integer"), ("per_page", "integer")], |ask| {
            let (number, page) = ask.numbered(1);
            let link = |rel: &str, number| format!("<{}>; rel=\"{rel}\"", ask.url("page", number));
            let before = (number > 1).then(|| [link("prev", number - 1), link("first", 1)]);
            let after = page.next.map(|_| [link("next", number + 1), link("last", ask.pages())]);
            let links: Vec<_> = before.into_iter().chain(after).flatten().collect();
            if links.is_empty() { ok(page.items) } else { ok(page.items).header("link", &links.join(", ")) }
        })
        .raw(""),
        Convention::new("twilio", &[("Page", "integer"), ("PageToken", "string"), ("PageSize", "integer")], |ask| {
            let page = ask.at("PageToken");
            let next = page.next.map(|next| format!("{}?PageToken=PA{next}", ask.request.path()));
            ok(json!({"messages": page.items, "page": 0, "next_page_uri": next, "uri": ask.request.target}))
        })
        .raw(""),
        Convention::new("twilio-meta", &[("Page", "integer"), ("PageToken", "string")], |ask| {
            let page = ask.at("PageToken");
            let next = page.next.map(|next| ask.url("PageToken", next));
            ok(json!({"services": page.items, "meta": {"page": 0, "key": "services", "next_page_url": next}}))
        })
        .raw(""),
        Convention::new("digitalocean", &[("page", "integer"), ("per_page", "integer")], |ask| {
            let (number, page) = ask.numbered(1);
            let links = page.next.map_or(json!({}), |_| json!({"pages": {"next": ask.url("page", number + 1)}}));
            ok(json!({"droplets": page.items, "links": links, "meta": {"total": ask.size}}))
        })
        .raw(""),
        Convention::new("azure", &[], |ask| {
            let page = ask.at("from");
            ok(json!({"rest": page.next.map(|next| ask.url("from", next)), "found": page.items, "value": [0]}))
        })
        .with("x-ms-pageable", json!({"nextLinkName": "rest", "itemName": "found"})),
        Convention::new("odata", &[("$filter", "string")], |ask| {
            let page = ask.at("$skiptoken");
            let mut body = json!({"@odata.context": "things", "value": page.items});
            page.next.into_iter().for_each(|next| body["@odata.nextLink"] = ask.url("$skiptoken", next).into());
            ok(body)
        })
        .raw(""),
        Convention::new("hal", &[], |ask| {
            let page = ask.at("from");
            let links = page.next.map_or(json!({}), |next| json!({"next": {"href": ask.url("from", next)}}));
            ok(json!({"_embedded": {"things": page.items}, "_links": links}))
        })
        .raw(""),
    ]
}

fn by_position() -> Vec<Convention> {
    let page = |schema: Value| json!([{"name": "page", "in": "query", "schema": schema}]);
    let from_zero = |ask: &Ask| ok(ask.numbered(0).1.items);
    let from_one = |ask: &Ask| ok(ask.numbered(1).1.items);
    vec![
        Convention::new("gitea", &[("page", "integer"), ("limit", "integer")], |ask| {
            ok(ask.numbered(1).1.items).header("x-total-count", &ask.size.to_string())
        })
        .raw("?page=1"),
        Convention::new("one-based", &[], from_one)
            .with("parameters", page(json!({"type": "integer", "default": 1})))
            .raw("?page=1")
            .silent(),
        Convention::new("zero-based", &[], from_zero)
            .with("parameters", page(json!({"type": "integer", "default": 0})))
            .raw("?page=0")
            .silent(),
        Convention::new("one-based-unsaid", &[("page", "integer")], from_one).silent(),
        Convention::new("zero-based-unsaid", &[("page", "integer")], from_zero).silent(),
        Convention::new("page-count", &[("page", "integer")], |ask| {
            let (number, page) = ask.numbered(1);
            ok(json!({"results": page.items, "page": number, "total_pages": ask.pages()}))
        })
        .raw(""),
        Convention::new("spring", &[("page", "integer"), ("size", "integer")], |ask| {
            let (number, page) = ask.numbered(0);
            ok(json!({"content": page.items, "number": number, "totalPages": ask.pages(), "last": page.next.is_none()}))
        })
        .raw("?page=0"),
        Convention::new("offset", &[("offset", "integer"), ("limit", "integer")], |ask| ok(ask.at("offset").items))
            .raw("?offset=0")
            .silent(),
        Convention::new("jira", &[("startAt", "integer"), ("maxResults", "integer")], |ask| {
            let start = position(ask.request, "startAt").unwrap_or(0);
            ok(json!({"startAt": start, "total": ask.size, "issues": ask.at("startAt").items}))
        })
        .raw(""),
    ]
}

/// Names that no inference would know, which only `x-ocli-paging` explains.
fn by_rule() -> Vec<Convention> {
    let rule = "x-ocli-paging";
    vec![
        Convention::new("rule-cursor", &[("mark", "string")], |ask| {
            let page = ask.by_cursor("mark");
            ok(json!({"items": ["decoy"], "box": {"rows": page.items, "onward": page.cursor()}}))
        })
        .with(rule, json!({"param": "mark", "items": "box.rows", "next": "box.onward"})),
        Convention::new("rule-header", &[], |ask| {
            let page = ask.at_cursor(ask.request.header("x-mark"));
            ok(json!({"rows": page.items, "onward": page.cursor()}))
        })
        .with(rule, json!({"param": "X-Mark", "in": "header", "next": "onward"})),
        Convention::new("rule-url", &[], |ask| {
            let page = ask.at("mark");
            ok(json!({"rows": page.items, "onward": page.next.map(|next| ask.url("mark", next))}))
        })
        .with(rule, json!({"style": "url", "next": "onward"})),
        Convention::new("rule-last-id", &[("mark", "string")], |ask| {
            let page = ask.after_id("mark");
            ok(json!({"rows": page.items, "unfinished": page.next.is_some()}))
        })
        .with(rule, json!({"style": "last-id", "param": "mark", "next": "id", "more": "unfinished"})),
        Convention::new("rule-page", &[("leaf", "integer")], |ask| {
            let start = position(ask.request, "leaf").map(|leaf| (leaf - 1) * ask.cap);
            ok(json!({"rows": ask.from(start).items, "extent": ask.size}))
        })
        .with(rule, json!({"style": "page", "param": "leaf", "total": "extent"})),
        Convention::new("rule-offset", &[("mark", "integer")], |ask| {
            ok(json!({"rows": ask.at("mark").items, "extent": ask.size}))
        })
        .with(rule, json!({"style": "offset", "param": "mark", "total": "extent"})),
    ]
}

pub fn all() -> Vec<Convention> {
    [by_cursor(), by_link(), by_position(), by_rule()].into_iter().flatten().collect()
}

#[derive(Default)]
struct State {
    size: usize,
    cap: usize,
    /// The requests to answer before one fails.
    fails_after: Option<usize>,
}

/// One API that has every convention.
pub struct Vendors {
    pub ocli: Ocli,
    state: Arc<Mutex<State>>,
    _server: Server,
}

impl Vendors {
    pub fn new(size: usize, cap: usize) -> Self {
        let state = Arc::new(Mutex::new(State { size, cap, fails_after: None }));
        let (shared, conventions) = (state.clone(), all());
        let server = Server::new(move |request| {
            let mut state = shared.lock().unwrap();
            let (ask, fails) = (Ask { request, size: state.size, cap: state.cap }, state.fails_after == Some(0));
            state.fails_after = state.fails_after.and_then(|left| left.checked_sub(1));
            drop(state);
            let name = request.path().rsplit('/').nth(1).unwrap();
            let convention = conventions.iter().find(|convention| convention.name == name).unwrap();
            if fails { Reply::json(500, json!({"message": "tripped"})) } else { (convention.serve)(&ask) }
        });
        let path = |convention: Convention| {
            let method = if convention.is_post() { "post" } else { "get" };
            (format!("/{}/things", convention.name), json!({method: convention.operation}))
        };
        let document = description(Value::Object(all().into_iter().map(path).collect()));
        Self { ocli: Ocli::with_api(&document, &server), state, _server: server }
    }

    pub fn resize(&self, size: usize, cap: usize) {
        *self.state.lock().unwrap() = State { size, cap, fails_after: None };
    }

    pub fn fail_once_after(&self, requests: usize) {
        self.state.lock().unwrap().fails_after = Some(requests);
    }
}
