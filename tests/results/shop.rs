//! A small shop API, for the tests of finding and describing commands.

use serde_json::{Value, json};

use crate::support::{Ocli, Server, description};

const SHORTCUT: &str = "
summary: Count the orders that are still open
flags:
  state: {enum: [open, closed], default: open, help: Which orders}
steps:
  - {id: found, call: orders.list, params: {state: $flags.state}, page-all: true}
result: '{count: ($steps.found | length)}'
examples: ['', '--state closed']
";

fn content(schema: Value) -> Value {
    json!({"description": "", "content": {"application/json": {"schema": schema}}})
}

pub fn document() -> Value {
    let text = json!({"type": "string"});
    let named = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
    let id = |name: &str| json!([{"name": name, "in": "path", "required": true, "schema": {"type": "integer"}}]);
    let mut order = content(named("Order"));
    order["required"] = true.into();
    let mut customers = content(json!({"type": "object"}));
    customers["content"]["application/json"]["example"] = json!({"data": [{"name": "Ada"}], "has_more": true});
    let mut document = description(json!({
        "/orders": {
            "get": {
                "operationId": "listOrders", "summary": "List orders",
                "parameters": [
                    {"name": "state", "in": "query", "schema": {"enum": ["open", "closed"], "default": "open"}},
                    {"name": "limit", "in": "query", "schema": {"type": "integer", "minimum": 1, "maximum": 75}},
                    {"name": "cursor", "in": "query", "schema": text},
                ],
                "responses": {"200": content(json!({"type": "array", "items": named("Order")}))},
            },
            "post": {
                "operationId": "createOrder", "summary": "Create an order",
                "requestBody": order, "responses": {"201": content(named("Order"))},
            },
        },
        "/orders/{order_id}": {
            "parameters": id("order_id"),
            "get": {"summary": "Get an order", "responses": {"200": content(named("Order"))}},
            "delete": {"summary": "Delete an order", "responses": {"204": {"description": ""}}},
        },
        "/orders/{order_id}/notes": {
            "parameters": id("order_id"),
            "get": {"summary": "List the notes on an order"},
            "post": {"summary": "Create a note on an order"},
        },
        "/customers": {"get": {"summary": "List customers", "responses": {"200": customers}}},
        "/categories": {"get": {"summary": "List categories"}, "post": {"summary": "Create a category"}},
        "/invoices": {"get": {"summary": "查询发票列表"}, "post": {"summary": "开具电子发票"}},
        "/refunds": {"post": {"summary": "Create a refund", "x-ocli-keywords": ["chargeback"]}},
        "/internals": {"get": {"summary": "List internals", "x-ocli-hidden": true}},
        "/photos": {"post": {"summary": "Upload a photo", "requestBody": {"content": {"multipart/form-data": {
            "schema": {"required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}},
        }}}}},
    }));
    document["components"] = json!({"schemas": {
        "Order": {"type": "object", "required": ["title"], "properties": {
            "id": {"type": "integer", "readOnly": true, "example": 41},
            "title": text,
            "size": {"type": "string", "enum": ["small", "large"]},
            "quantity": {"type": "integer", "minimum": 1},
            "code": {"type": "string", "pattern": "^[A-Z]{3}$"},
            "gift": {"type": "boolean"},
            "address": {"type": "object", "properties": {"geo": {"properties": {"latitude": {"type": "number"}}}}},
            "category": named("Category"),
        }},
        "Category": {"type": "object", "properties": {"label": text, "parent": named("Category")}},
    }});
    document
}

/// The shop as the default API, with the shortcut `orders +count`.
pub fn open_at(server: &Server) -> Ocli {
    let ocli = Ocli::with_api(&document(), server);
    let folder = ocli.home().join("config/shortcuts/t/orders");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("count.yaml"), SHORTCUT).unwrap();
    ocli
}

pub fn open() -> (Ocli, Server) {
    let server = Server::ok();
    (open_at(&server), server)
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}
