//! A made-up vendor's way to page, drawn from a seed: its description, and its server.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Received, Reply};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Cursor,
    CursorInHeader,
    LinkInHeader,
    LinkInBody,
    ListOfLinks,
    Page { first: usize },
    Offset { first: usize },
    LastId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Status(u16),
    Complaint,
    NoList,
    NoBody,
    WebPage,
    CutShort,
    EarlierPage,
}

#[derive(Clone, Debug)]
pub struct Vendor {
    pub seed: u64,
    pub scheme: Scheme,
    pub is_conventional: bool,
    /// The input that takes the position, and the field or header that gives it.
    input: String,
    field: String,
    /// The keys down to the list and to what is said about it. With none for the list, it is bare.
    list: Vec<String>,
    meta: Vec<String>,
    /// A flag's name, and its values for "more" and "no more".
    flag: Option<(String, Value, Value)>,
    total: Option<String>,
    /// What stands for the cursor or link on the last page, if anything does.
    ending: Option<Value>,
    size_input: Option<(String, Option<usize>)>,
    is_post: bool,
    media_type: &'static str,
    pub is_filtered: bool,
    is_descending: bool,
    has_text_ids: bool,
    has_decoys: bool,
    size: usize,
    pub cap: usize,
    /// The page that fails, counted from 0.
    pub fault: Option<(usize, Fault)>,
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn nonsense(random: &mut Rng) -> String {
    (0..3)
        .map(|_| format!("{}{}", pick(random, &["z", "v", "qu", "gl", "fr"]), pick(random, &["a", "o", "u"])))
        .collect()
}

fn in_case(words: &str, case: usize) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    match case {
        0 => words.replace(' ', "_"),
        1 => words
            .split(' ')
            .enumerate()
            .map(|(at, word)| if at == 0 { word.to_owned() } else { capital(word) })
            .collect(),
        2 => words.split(' ').map(capital).collect(),
        _ => words.replace(' ', "-"),
    }
}

impl Vendor {
    pub fn new(seed: u64) -> Self {
        use Scheme::*;
        let random = &mut Rng::with_seed(seed);
        let first = random.usize(..2);
        let schemes = [
            Cursor,
            Cursor,
            CursorInHeader,
            LinkInHeader,
            LinkInBody,
            ListOfLinks,
            Page { first },
            Offset { first },
            LastId,
        ];
        let (scheme, is_conventional, case) = (pick(random, &schemes), random.usize(..4) > 0, random.usize(..4));
        let name =
            |random: &mut Rng, choices: &str| in_case(pick(random, &choices.split(',').collect::<Vec<_>>()), case);
        let (inputs, fields) = match scheme {
            Cursor | CursorInHeader => (
                "cursor,page token,marker,continuation token,start cursor,after,next token,page key,bookmark,scroll id",
                "next cursor,next page token,next marker,continuation token,end cursor,next token,next,resume token",
            ),
            LinkInHeader | LinkInBody | ListOfLinks => {
                ("page,from,skip token,at", "next,next url,next link,next page uri")
            }
            Page { .. } => ("page,page number,page no,page index,current page,p", "-"),
            Offset { .. } => ("offset,skip,start,start index,start at,first result,from", "-"),
            LastId => ("starting after,after,after id,since id,last id,marker,start after", "-"),
        };
        let input = if is_conventional { name(random, inputs) } else { nonsense(random) };
        let field = match (is_conventional, random.bool()) {
            (true, _) => name(random, &fields.replace('-', "none")),
            (false, true) => input.clone(),
            (false, false) => nonsense(random),
        };
        let key = |random: &mut Rng, choices| if is_conventional { name(random, choices) } else { nonsense(random) };
        let may_be_bare = !matches!(scheme, Cursor | LinkInBody | ListOfLinks);
        let depth = random.usize(usize::from(!may_be_bare)..3);
        let list = [key(random, "data,result,response"), key(random, "items,things,records,widgets,values")]
            [2 - depth..]
            .to_vec();
        let meta = match random.usize(..3) {
            _ if depth == 0 => Vec::new(),
            0 => list[..depth - 1].to_vec(),
            _ => [key(random, "meta,info"), key(random, "paging,pagination,page info")][random.usize(..2)..].to_vec(),
        };
        let (yes, no) =
            pick(random, &[(json!(true), json!(false)), (json!(1), json!(0)), (json!("true"), json!("false"))]);
        let flag = match random.usize(..6) {
            _ if depth == 0 => None,
            0 => Some((
                name(random, "has more,more,has next page,is truncated,more available,has further items"),
                yes,
                no,
            )),
            1 => Some((name(random, "is last,is last page,end of list,done"), no, yes)),
            _ => None,
        };
        let total = (random.usize(..3) == 0).then(|| name(random, "total,total count,total items,count,num found"));
        let cap = random.usize(1..12);
        let faults = [
            Fault::Status(500),
            Fault::Status(400),
            Fault::Status(404),
            Fault::Status(401),
            Fault::Complaint,
            Fault::NoList,
            Fault::NoBody,
            Fault::WebPage,
            Fault::CutShort,
            Fault::EarlierPage,
        ];
        Self {
            ending: pick(random, &[None, Some(Value::Null), Some(json!(""))]),
            size_input: random
                .bool()
                .then(|| (key(random, "limit,page size,per page,max results"), random.bool().then_some(cap))),
            is_post: random.usize(..4) == 0 && !matches!(scheme, LinkInHeader | LinkInBody | ListOfLinks),
            media_type: pick(
                random,
                &["application/json", "application/json", "application/vnd.x+json", "text/plain", "*"],
            ),
            is_filtered: random.bool(),
            is_descending: random.bool(),
            has_text_ids: random.bool(),
            has_decoys: random.bool(),
            size: pick(random, &[0, 1, cap, cap + 1, cap * 2, cap * 3 + 1, 23, 37]),
            fault: (random.usize(..3) == 0).then(|| (random.usize(..4), pick(random, &faults))),
            seed,
            scheme,
            is_conventional,
            input,
            field,
            list,
            meta,
            flag,
            total,
            cap,
        }
    }

    /// The list that the caller asks for. The ids have gaps.
    pub fn rows(&self, is_filtered: bool) -> Vec<Value> {
        let all = (1..=self.size * if self.is_filtered { 2 } else { 1 }).filter(|n| !is_filtered || n % 2 == 0);
        let id = |n: usize| if self.has_text_ids { json!(format!("id_{}", n + n / 7)) } else { json!(n + n / 7) };
        let mut rows: Vec<Value> = all.map(|n| json!({"id": id(n), "tags": ["a"]})).collect();
        if self.is_descending {
            rows.reverse();
        }
        rows
    }

    pub fn pages(&self) -> usize {
        self.size.div_ceil(self.cap).max(1)
    }

    /// Whether a page that is not the last says so in a way that could be known without its names.
    pub fn announces_more(&self) -> bool {
        let hands_on = match self.scheme {
            Scheme::Cursor | Scheme::CursorInHeader => self.is_conventional || self.field == self.input,
            Scheme::LinkInHeader | Scheme::LinkInBody | Scheme::ListOfLinks => true,
            _ => false,
        };
        // In an object whose name says nothing, a bare `total` may be of anything.
        let is_placed = self.is_conventional || self.list.starts_with(&self.meta);
        hands_on
            || self.flag.is_some()
            || self.total.as_ref().is_some_and(|name| is_placed || name.len() > "total".len())
    }

    /// A second page that repeats the first is also what a server gives that counts from 1, or that only echoes
    /// a value. Nothing but a count can tell those apart.
    pub fn hides_its_fault(&self) -> bool {
        let asks_for_one =
            self.scheme == Scheme::Page { first: 0 } || self.scheme == Scheme::Offset { first: 0 } && self.cap <= 2;
        let is_counted = self.total.is_some() && self.is_conventional;
        self.fault == Some((1, Fault::EarlierPage)) && (asks_for_one || !self.is_conventional) && !is_counted
    }

    pub fn operation(&self) -> Value {
        let is_number = matches!(self.scheme, Scheme::Page { .. } | Scheme::Offset { .. })
            || self.scheme == Scheme::LastId && !self.has_text_ids;
        let mut inputs = vec![("state".to_owned(), json!({"type": "string"}))];
        if self.has_decoys {
            inputs.extend(
                [("sort", "string"), ("min_price", "integer"), ("colour", "string")]
                    .map(|(name, kind)| (name.to_owned(), json!({"type": kind}))),
            );
        }
        inputs.extend(self.size_input.iter().map(|(name, default)| {
            (name.clone(), ocli::json::without_nulls(json!({"type": "integer", "default": default})))
        }));
        inputs.push((self.input.clone(), json!({"type": if is_number { "integer" } else { "string" }})));
        let name = format!("v{}.list", self.seed);
        if self.is_post {
            let schema = json!({"type": "object", "properties": ocli::json::Object::from_iter(inputs)});
            return json!({"post": {"x-ocli-name": name, "requestBody": {"content": {"application/json": {"schema": schema}}}}});
        }
        let parameters: Vec<_> =
            inputs.into_iter().map(|(name, schema)| json!({"name": name, "in": "query", "schema": schema})).collect();
        json!({"get": {"x-ocli-name": name, "parameters": parameters}})
    }

    pub fn filter(&self) -> Option<&'static str> {
        self.is_filtered.then_some(if self.is_post { r#"--data={"state":"open"}"# } else { "--state=open" })
    }

    fn given(&self, request: &Received, name: &str) -> Option<String> {
        if !self.is_post {
            return request.query(name);
        }
        let body: Value = request.text().parse().unwrap_or_default();
        body.get(name).map(ocli::json::to_text)
    }

    /// Where in `rows` the page that is asked for starts. `None` for a position that means nothing.
    fn start(&self, request: &Received, rows: &[Value], cap: usize) -> Option<usize> {
        let Some(given) = self.given(request, &self.input) else { return Some(0) };
        match self.scheme {
            Scheme::Page { first } => given.parse::<usize>().ok().map(|page| page.saturating_sub(first) * cap),
            Scheme::Offset { first } => given.parse::<usize>().ok().map(|offset| offset.saturating_sub(first)),
            Scheme::LastId => rows.iter().position(|row| ocli::json::to_text(&row["id"]) == given).map(|last| last + 1),
            _ => given.strip_prefix("Zm9v+/")?.strip_suffix("==")?.parse().ok(),
        }
    }

    pub fn answer(&self, request: &Received) -> Reply {
        let mut rows = self.rows(self.given(request, "state").is_some());
        if let Some(least) = self.given(request, "min_price").and_then(|least| least.parse().ok()) {
            rows.drain(..rows.len().min(least) / 2);
        }
        if self.given(request, "colour").is_some() {
            rows.clear();
        }
        let asked = self.size_input.as_ref().and_then(|(name, _)| self.given(request, name)?.parse().ok());
        let cap = asked.map_or(self.cap, |asked: usize| asked.clamp(1, self.cap));
        let Some(mut start) = self.start(request, &rows, cap) else {
            return Reply::json(400, json!({"message": "bad position"}));
        };
        // A page that is asked for one row early counts as the page after.
        let fault = self.fault.filter(|(page, _)| start.div_ceil(self.cap) == *page && *page < self.pages());
        match fault.map(|(_, fault)| fault) {
            Some(Fault::Status(status)) => return Reply::json(status, json!({"message": "no"})),
            Some(Fault::Complaint) => return Reply::json(200, json!({"message": "Try later"})),
            Some(Fault::NoList) if start > 0 => return Reply::json(200, json!({})),
            Some(Fault::NoBody) if start > 0 => return Reply::bytes(200, "application/json", ""),
            Some(Fault::WebPage) => return Reply::bytes(200, "text/html", "<title>Back soon</title>"),
            Some(Fault::CutShort) => return Reply::bytes(200, "application/json", r#"{"a":[{"id":"#),
            Some(Fault::EarlierPage) => start = start.saturating_sub(self.cap),
            _ => {}
        }
        let (start, end) = (start.min(rows.len()), rows.len().min(start.saturating_add(cap)));
        self.page(request, &rows[start..end], (end < rows.len()).then_some(end), rows.len())
    }

    fn page(&self, request: &Received, rows: &[Value], next: Option<usize>, total: usize) -> Reply {
        let cursor = next.map(|next| format!("Zm9v+/{next}=="));
        // The link forgets the caller's filter.
        let link =
            next.map(|next| format!("{}{}?{}=Zm9v%2B%2F{next}%3D%3D", request.origin(), request.path(), self.input));
        let (mut said, mut headers) = (Vec::new(), Vec::new());
        let or_ending = |value: Option<String>| {
            value.map(Value::from).or(self.ending.clone()).map(|value| (self.field.clone(), value))
        };
        match self.scheme {
            Scheme::Cursor => said.extend(or_ending(cursor)),
            Scheme::LinkInBody => said.extend(or_ending(link)),
            Scheme::CursorInHeader => {
                headers.extend(cursor.map(|cursor| (format!("x-{}", self.field.replace('_', "-")), cursor)))
            }
            Scheme::LinkInHeader => headers.extend(link.map(|link| ("link".to_owned(), format!("<{link}>; rel=next")))),
            Scheme::ListOfLinks => {
                let links = [("self", Some(request.target.clone())), ("next", link)];
                said.push((
                    "links".to_owned(),
                    links
                        .iter()
                        .filter(|(_, href)| href.is_some())
                        .map(|(rel, href)| json!({"rel": rel, "href": href}))
                        .collect(),
                ));
            }
            _ => {}
        }
        said.extend(
            self.flag.iter().map(|(name, more, no_more)| {
                (name.clone(), if next.is_some() { more.clone() } else { no_more.clone() })
            }),
        );
        let mut body = json!(rows);
        if self.list.is_empty() {
            headers.extend(self.total.iter().map(|_| ("x-total-count".to_owned(), total.to_string())));
        } else {
            body = if self.has_decoys {
                json!({"request_id": "r-19", "took": 40, "warnings": ["old client"]})
            } else {
                json!({})
            };
            ocli::json::set(&mut body, &self.list.join("."), json!(rows));
            for (name, value) in said.into_iter().chain(self.total.iter().map(|name| (name.clone(), json!(total)))) {
                ocli::json::set(&mut body, &[&self.meta[..], &[name]].concat().join("."), value);
            }
        }
        headers.iter().fold(Reply::bytes(200, self.media_type, body.to_string()), |reply, (name, value)| {
            reply.header(name, value)
        })
    }
}
