//! A command for each row, from files as people save them.

use serde_json::{Value, json};

use crate::support::{Ocli, Reply, Server, description};

fn api(server: &Server) -> Ocli {
    let text = |format: &str| json!({"type": "string", "format": format});
    let fields = json!({
        "name": text(""), "zip": text(""), "due_date": text("date"), "at": text("date-time"), "size": {"type": "integer"},
        "price": {"type": "number"}, "open": {"type": "boolean"}, "state": {"enum": ["new", "old"]},
        "owner": {"properties": {"login": text("")}}, "tags": {"type": "array", "items": text("")},
    });
    let create = json!({"requestBody": {"content": {"application/json": {"schema": {"properties": fields}}}}});
    Ocli::with_api(&description(json!({"/things": {"get": {}, "post": create}})), server)
}

/// The bodies that arrive.
fn sent(file: impl AsRef<[u8]>, flags: &str) -> Vec<Value> {
    let server = Server::ok();
    api(&server).run_with_input(&format!("things create --each-row - {flags}"), file).ok();
    server.received().iter().map(|request| request.json()).collect()
}

#[test]
fn every_way_to_save_a_table_gives_the_same_requests() {
    let wanted = [
        json!({"name": "a, \"b\"", "zip": "007", "due_date": "2027-03-25", "price": 1234.5, "open": true, "owner": {"login": "ann"}}),
        json!({"name": "=c", "size": 7, "state": "new"}),
    ];
    let clean = "name,zip,due_date,price,open,owner.login,size,state\n\"a, \"\"b\"\"\",007,2027-03-25,1234.5,true,ann,,\n'=c,,,,,,7,new\n";
    let excel = "\u{feff}Stock list;;\r\n;;\r\nNAME;Zip;Due Date;Price;Open;Owner.Login;Size;State;\r\n\"a, \"\"b\"\"\";007;25.03.2027;1.234,5;TRUE;ann;;;\r\n;;;\r\n=c;;;;;;007;NEW\r\n";
    let tabs = "name\tzip\tdueDate\tprice\topen\towner.login\tsize\tstate\na, \"b\"\t=\"007\"\t3/25/2027\t1,234.5\tyes\tann\n=c\t\t\t\t\t\t7.0\tnew";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(tabs.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let (lines, array) = (format!("{}\n\n{}\n", wanted[0], wanted[1]), format!("{:#}", json!(wanted)));
    let yaml = format!("- {}\n- {{name: =c, size: 7, state: new, id: 9}}", wanted[0]);
    for file in [
        clean.as_bytes(),
        excel.as_bytes(),
        tabs.as_bytes(),
        &utf16,
        lines.as_bytes(),
        array.as_bytes(),
        yaml.as_bytes(),
    ] {
        assert_eq!(sent(file, ""), wanted, "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn the_lines_flags_fill_what_a_row_leaves_out() {
    let bodies = sent("name,size,at\na,1,\nb,,2027-03-04 10:30\n", "--size 5");
    assert_eq!(
        bodies,
        [json!({"name": "a", "size": 1}), json!({"name": "b", "size": 5, "at": "2027-03-04T10:30:00+00:00"})]
    );
}

#[test]
fn a_fault_names_its_row_and_column_and_nothing_is_sent() {
    let server = Server::ok();
    let ocli = api(&server);
    for (file, fault) in [
        (
            &b"name,due date\na,2027-01-01\nb,03/04/2027"[..],
            "row 2 (line 3): column \"due date\": \"03/04/2027\" may be 2027-04-03 or 2027-03-04",
        ),
        (b"name,Price\na,\"1,234\"", "column \"Price\": \"1,234\" may be 1234 or 1.234"),
        (b"name;price\na;1.234", "may be 1234 or 1.234"),
        (b"name,size\na,1.23E+15", "lost digits"),
        (b"name,Size\na,many", "column \"Size\": \"many\" is not an integer"),
        (b"name,tags\na,\"x,y\"", "a comma is ambiguous"),
        (b"name,sise\na,1", "did you mean size"),
        (b"name,size\na,b,1", "under no heading"),
        (b"name,Name\na,b", "the same flag"),
        (b"name,zip\n\"a,1\nb,2\n", "never closed"),
        (b"name\ncaf\xe9", "CSV UTF-8"),
        (b"PK\x03\x04", "a workbook"),
        (b"a,1\nb,2", "no header"),
        (b"", "empty"),
    ] {
        ocli.run_with_input("things create --each-row -", file).fails(2, fault);
    }
    ocli.run_with_input("things +ensure --each-row -", "name\na\nb\na")
        .fails(2, "row 3 (line 4): it has the same name \"a\" as row 1");
    assert_eq!(server.received().len(), 0);
}

#[test]
fn a_run_that_stops_is_taken_up_by_its_suggestion() {
    let made = || Reply::json(201, json!({"id": 1, "url": "http://127.0.0.1/things/1", "note": null}));
    let server = Server::scripted(vec![made(), Reply::json(422, json!({})), made(), made()]);
    let ocli = api(&server);
    ocli.write("rows.csv", "name\na\nb\nc\n");
    let run = ocli.run("things create --each-row rows.csv");
    assert!(
        run.stdout.starts_with("{\"id\":1,\"ok\":true,\"result\":{\"id\":1}}\n{\"id\":2,\"ok\":false"),
        "{}",
        run.stdout
    );
    ocli.run(&run.fails(8, "2 of 3 rows")["suggestion"].as_str().unwrap()[5..]).exits(0);
    let names: Vec<Value> = server.received().iter().map(|request| request.json()["name"].clone()).collect();
    assert_eq!(names, ["a", "b", "c", "b"]);
}

#[test]
fn an_export_reads_back_unchanged() {
    let mut random = fastrand::Rng::with_seed(3);
    let letters: Vec<char> = "a0 ,;\t\"'=+-@\n中".chars().collect();
    let mut text =
        || (0..random.usize(..6)).map(|_| letters[random.usize(..letters.len())]).chain(['x']).collect::<String>();
    let thing = |id: usize| json!({"id": id, "name": format!("{}{id}", text()), "zip": text(), "price": -0.5, "open": id.is_multiple_of(2), "tags": [text()], "owner": {"login": text()}});
    let things = Value::from_iter((0..1200).map(thing));
    let server = Server::new(move |_| Reply::json(200, things.clone()).header("x-total-count", "1200"));
    let ocli = api(&server);
    for format in ["csv", "ndjson"] {
        let export = ocli.run(&format!("things list --format {format}")).ok().stdout;
        server.take_one();
        let run = ocli.run_with_input("things +ensure --each-row -", export).ok();
        assert_eq!((run.stdout.matches("\"unchanged\"").count(), server.take_one().method.as_str()), (1200, "GET"));
    }
}

#[test]
fn a_raw_call_takes_rows_and_a_batch_line_its_own_profile_and_text() {
    let (server, other) = (Server::ok(), Server::ok());
    let ocli = api(&server);
    ocli.run_with_input("api POST /{kind} --each-row -", "Kind,size\nthings,7").ok();
    assert_eq!(server.take_one().json(), json!({"size": 7}));
    ocli.run(&format!("config set t.base-url {} --profile other", other.url())).ok();
    ocli.run_with_input(
        "batch -",
        json!({"command": "things.create", "profile": "other", "data": {"size": "7", "zip": "7"}}).to_string(),
    )
    .ok();
    assert_eq!(other.take_one().json(), json!({"size": 7, "zip": "7"}));
}
