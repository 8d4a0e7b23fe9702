//! Pairs the operations of each kind of resource: by their paths, or else by their names.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::Api;
use crate::error::Result;
use crate::model::media::Media;
use crate::model::schema::{Schemas, Type, View};
use crate::model::{self, Derivation, Operation, Pairing, Risk, Rows, member_name};
use crate::text;

pub const DERIVED: &str = "derived:";
pub const MADE_BY: &str = "made-by:";
pub const ALL_DERIVED: &str = "all-derived";

const CREATING: [&str; 8] = ["create", "add", "insert", "register", "new", "post", "upsert", "put"];
const UPDATING: [&str; 10] = ["update", "patch", "edit", "modify", "replace", "set", "put", "partial", "change", "or"];

/// A path with its parameters' names, its format and its last slash left out.
fn shape(operation: &Operation) -> String {
    let path = model::substitute(operation.path_and_query().0, |_| "{}".to_owned());
    path.trim_end_matches(".json").trim_end_matches('/').to_owned()
}

fn group_of(operation: &Operation) -> &str {
    operation.name.rsplit_once('.').map_or("", |(group, _)| group)
}

fn starts_with_one_of(operation: &Operation, verbs: &[&str]) -> bool {
    operation.verb().split('-').next().is_some_and(|first| verbs.contains(&first))
}

fn gives_json(read: &Operation) -> bool {
    read.produces.is_empty() || read.produces.iter().any(|name| Media::of(name).is_json() || name == "*/*")
}

/// What is left of a verb without its plain start: `-label` of `create-label`.
fn object_of(operation: &Operation) -> String {
    let words = operation.verb().split('-').skip_while(|word| CREATING.contains(word) || UPDATING.contains(word));
    words.flat_map(|word| ["-", word]).collect()
}

struct Pairer<'a> {
    schemas: &'a dyn Schemas,
    all: &'a [&'a Operation],
    by_shape: HashMap<String, Vec<&'a Operation>>,
    by_name: HashMap<&'a str, &'a Operation>,
}

impl<'a> Pairer<'a> {
    fn at(&self, shape: &str, method: &str) -> Option<&'a Operation> {
        self.by_shape
            .get(shape)?
            .iter()
            .copied()
            .filter(|operation| operation.method == method)
            .min_by_key(|operation| operation.deprecated)
    }

    fn referred_to(&self, reference: &Option<String>) -> Option<&'a Operation> {
        let is_meant = |operation: &&Operation| {
            [Some(operation.name.clone()), operation.id.clone(), Some(operation.key())].contains(reference)
        };
        reference.as_ref().and_then(|_| self.all.iter().copied().find(is_meant))
    }

    /// The member of its group with one of these verbs and the same object, where no path pairs them.
    fn sibling(&self, own: &Operation, verbs: &[&str]) -> Option<&'a Operation> {
        let names = verbs.iter().flat_map(|verb| {
            ["", "s"].map(|plural| member_name(group_of(own), &format!("{verb}{}{plural}", object_of(own))))
        });
        names.into_iter().find_map(|name| self.by_name.get(name.as_str()).copied())
    }

    /// The schema of a body of fields.
    fn body(&self, operation: &'a Operation) -> Option<View<'a>> {
        let media = operation.bodies.iter().filter(|content| {
            Media::of(&content.media_type).is_structured() && Media::of(&content.media_type) != Media::JsonPatch
        });
        let view = View::any(self.schemas, [&media.min_by_key(|content| Media::of(&content.media_type))?.schema]);
        let is_object = matches!(view.types()[..], [] | [Type::Object]) && view.text("format") != "binary";
        Some(view).filter(|_| is_object && operation.risk == Risk::Write)
    }

    fn update_at(&self, shape: &str) -> Option<&'a Operation> {
        let by_post = self
            .at(shape, "POST")
            .filter(|post| starts_with_one_of(post, &UPDATING) && !starts_with_one_of(post, &CREATING));
        [self.at(shape, "PATCH"), self.at(shape, "PUT"), by_post]
            .into_iter()
            .flatten()
            .find(|update| self.body(update).is_some())
    }

    fn ensure(&self, create: &'a Operation) -> Option<Pairing> {
        let (own, rule) = (shape(create), create.resource.as_deref().cloned().unwrap_or_default());
        let is_by_post = create.method == "POST" && !own.ends_with('}');
        let may_make = create.verb().contains("create")
            || create.verb().contains("upsert")
            || self.at(own.trim_end_matches("/{}"), "POST").is_none();
        let is_by_put = create.method == "PUT"
            && own.ends_with("/{}")
            && may_make
            && !starts_with_one_of(create, &["update", "replace", "set"]);
        let item = if is_by_put { own.clone() } else { format!("{own}/{{}}") };
        let is_reading = |operation: &&Operation| operation.risk == Risk::Read;
        let is_collection = |list: &&Operation| Rows::of(list).expects_list() || self.by_shape.contains_key(&item);
        let takes_the_same = |list: &&Operation| model::placeholders(&list.path).eq(model::placeholders(&create.path));
        let list = (self.referred_to(&rule.list))
            .or_else(|| self.at(&own, "GET").filter(|list| is_by_post && is_collection(list)))
            .or_else(|| self.sibling(create, &["list"]).filter(|list| is_by_post && takes_the_same(list)))
            .filter(is_reading);
        let is_create = starts_with_one_of(create, &CREATING) || list.is_some() && self.by_shape.contains_key(&item);
        if !(is_by_post && is_create || is_by_put || create.resource.is_some() && list.is_some()) {
            return None;
        }
        let body = self.body(create).filter(|body| is_by_put || body.get("properties").is_some())?;
        let is_file = |key: &&str| body.property(key).widened().text("format") == "binary";
        let needed = Some(body.required()).filter(|required| !required.is_empty());
        if needed.unwrap_or_else(|| body.properties().into_keys().collect()).iter().any(is_file) {
            return None;
        }
        let has_item_path = self.by_shape.contains_key(&item);
        let get = (self.referred_to(&rule.get).or_else(|| self.at(&item, "GET")))
            .or_else(|| self.sibling(create, &["get"]).filter(|get| !has_item_path && get.path.ends_with('}')))
            .filter(is_reading);
        // With no list, the caller must be the one who names it.
        let is_named_by_caller = |get: &Operation| {
            let name = model::placeholders(&get.path).last().map(text::squash);
            is_by_put
                || body
                    .properties()
                    .keys()
                    .any(|key| Some(text::squash(key)) == name && !body.is_read_only(key) && *key != "id")
        };
        list.or(get.filter(|get| is_named_by_caller(get)))?;
        let update = self.referred_to(&rule.update).or_else(|| self.update_at(&get.map_or(item, shape)));
        let name = |operation: Option<&Operation>| operation.map(|operation| operation.name.clone());
        Some(Pairing {
            name: member_name(group_of(create), &format!("+ensure{}", object_of(create))),
            derivation: Derivation::Ensure,
            own: create.name.clone(),
            list: name(list),
            get: name(get),
            update: name(update),
        })
    }

    fn edit(&self, update: &'a Operation) -> Option<Pairing> {
        let (own, rule) = (shape(update), update.resource.as_deref().cloned().unwrap_or_default());
        let named = self.referred_to(&rule.get);
        if named.is_none() && !self.update_at(&own).is_some_and(|best| std::ptr::eq(best, update)) {
            return None;
        }
        let is_one = |get: &&Operation| get.verb() != "list" && !get.verb().starts_with("list-") || own.ends_with('}');
        let get = named
            .or(self.at(&own, "GET").filter(is_one))
            .filter(|get| get.risk == Risk::Read && gives_json(get) && self.body(update).is_some())?;
        Some(Pairing {
            name: member_name(group_of(update), &format!("+edit{}", object_of(update))),
            derivation: Derivation::Edit,
            own: update.name.clone(),
            list: None,
            get: Some(get.name.clone()),
            update: Some(update.name.clone()),
        })
    }
}

pub fn pair(operations: &[&Operation], schemas: &dyn Schemas) -> Vec<Pairing> {
    let usable = || operations.iter().copied().filter(|operation| !operation.hidden && operation.broken.is_none());
    let by_name = usable().map(|operation| (operation.name.as_str(), operation)).collect();
    let mut pairer = Pairer { schemas, all: operations, by_shape: HashMap::new(), by_name };
    usable().for_each(|operation| pairer.by_shape.entry(shape(operation)).or_default().push(operation));
    let mut writes: Vec<_> = usable()
        .filter(|operation| operation.risk == Risk::Write && !operation.resource.as_ref().is_some_and(|rule| rule.none))
        .collect();
    // Of two with one name, the plainer keeps it.
    writes.sort_by_key(|operation| (operation.deprecated, operation.method != "POST", operation.name.len()));
    let mut found = IndexMap::new();
    for pairing in writes.into_iter().flat_map(|write| [pairer.ensure(write), pairer.edit(write)]).flatten() {
        found.entry(pairing.name.clone()).or_insert(pairing);
    }
    found.into_values().collect()
}

impl Api {
    /// The derived shortcut with this dotted name.
    pub fn pairing(&self, name: &str) -> Result<Option<Pairing>> {
        self.record(DERIVED, name)
    }

    /// The `+ensure` of a create.
    pub fn pairing_of(&self, create: &Operation) -> Result<Option<Pairing>> {
        self.record::<String>(MADE_BY, &create.name)?.map_or(Ok(None), |name| self.pairing(&name))
    }

    pub fn pairings(&self) -> Result<Vec<Pairing>> {
        Ok(self.record(ALL_DERIVED, "")?.unwrap_or_default())
    }
}
