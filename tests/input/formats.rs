//! Stored files from this release keep opening, and those from a later one are left alone.

use crate::support::{Ocli, Server};

const CONFIG: &str = r#"version = 1
default-api = "pets"

[apis.pets]
base-url = "SERVER"
"default.owner" = "me"
"header.X-Team" = "red"
deny = ["DELETE /pets/*"]

[apis.pets.profiles.work]
default.owner = "work"
timeout = 60
"#;

const API: &str = concat!(
    r#"{"version":1,"source":"/gone/pets.yaml","title":"Pets","commands":2,"origins":[],"allowed_origins":[],"#,
    r#""is_directory":false,"entries":["file:///gone/pets.yaml"],"#,
    r#""documents":[["file:///gone/pets.yaml",56],["file:///gone/item.yaml",19]],"overlays":[["o.yaml",92]]}"#,
    "\n",
    r#"[{"name":"animals.show","method":"GET","path":"/pets/{owner}","earlier":["pets.get"]},"#,
    r#"{"name":"pets.delete","method":"DELETE","path":"/pets/{owner}"}]"#,
    "\n",
    "openapi: 3.0.3\npaths:\n  /pets/{owner}: {$ref: item.yaml}",
    "get: {}\ndelete: {}\n",
    "overlay: 1.1.0\nactions: [{target: $, update: {servers: [{url: /v1}], info: {title: Pets}}}]\n",
);

fn home(server: &Server) -> Ocli {
    let ocli = Ocli::new();
    ocli.write("../home/config/config.toml", CONFIG.replace("SERVER", &server.url()));
    ocli.write("../home/config/apis/pets.api", API);
    ocli
}

#[test]
fn version_1_files_open() {
    let server = Server::ok();
    let ocli = home(&server);
    ocli.run("animals show").ok();
    let request = server.take_one();
    assert_eq!((&*request.target, request.header("x-team")), ("/v1/pets/me", Some("red")));
    ocli.run("pets pets get --profile work").ok();
    assert_eq!(server.take_one().target, "/v1/pets/work");
    ocli.run("pets pets delete --yes").exits(7);
}

#[test]
fn a_newer_config_is_refused_and_left_alone() {
    let ocli = home(&Server::ok());
    let content = "version = 2\n[future]\nkey = 1\n";
    let file = ocli.write("../home/config/config.toml", content);
    for line in ["pets animals show --dry-run", "config set pets.timeout 1", "spec use pets", "spec remove pets"] {
        ocli.run(line).fails(1, "version 2");
    }
    ocli.run("--version").ok();
    assert_eq!(std::fs::read_to_string(file).unwrap(), content);
}

#[test]
fn a_newer_api_file_is_refused_and_left_alone() {
    let ocli = home(&Server::ok());
    let content = "{\"version\":2,\"layout\":\"new\"}\n";
    let file = ocli.write("../home/config/apis/pets.api", content);
    ocli.write("t.yaml", "openapi: 3.0.3\npaths: {/things: {get: {}}}");
    for line in ["animals show --dry-run", "spec show pets", "spec update pets t.yaml", "spec add pets t.yaml"] {
        ocli.run(line).fails(1, "version 2");
    }
    assert!(ocli.run("spec list").ok().stdout.contains("version 2"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), content);
}

#[test]
fn a_damaged_api_file_is_named_and_can_be_removed() {
    for length in [0, 20, API.len() - 1] {
        let ocli = home(&Server::ok());
        ocli.write("../home/config/apis/pets.api", &API[..length]);
        ocli.run("animals show --dry-run").fails(1, "ocli spec remove pets");
        ocli.run("spec remove pets").ok();
    }
}
