//! A shortcut that fails midway: what is undone, what is left, and what a rerun sends.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Ocli, Reply, Run, Server};

const CREATE: &str = "{id: made, call: items.create, body: {size: 1}}";
const UNDOABLE: &str = "{id: made, call: items.create, body: {size: 1}, undo: {call: items.delete, params: {id: .id}}}";
const ORDER: &str = "{id: order, call: orders.create, body: {size: 1}, undo: {call: orders.delete, params: {id: .id}}}";
const TAG: &str = "{id: tag, call: items.tag, params: {id: $steps.made.id}, body: {size: 1}}";
const READ: &str = "{call: items.get, params: {id: $steps.made.id}}";
const KEYED: &str = "items +go --retries 0 --idempotency-key k";

fn go(server: &Server, steps: &[&str]) -> Ocli {
    let ocli = open_shop(server);
    shortcut(&ocli, "items/go", &format!("summary: Go\nsteps: [{}]", steps.join(", ")));
    ocli
}

/// Numbers its replies from 1, but for those that it is told to refuse.
fn refusing(numbers: &'static [usize], status: u16) -> Server {
    counting(move |earlier, _| if numbers.contains(&(earlier + 1)) { refusal(status) } else { made(earlier + 1) })
}

#[test]
fn finished_steps_are_undone_in_reverse_and_the_failure_keeps_its_exit_code() {
    let server = refusing(&[3], 403);
    go(&server, &[UNDOABLE, ORDER, TAG]).run("items +go").fails(4, "refused");
    assert_eq!(calls(&server)[3..], ["DELETE /orders/2", "DELETE /items/1"]);
}

#[test]
fn a_covered_step_goes_with_the_undo_that_covers_it() {
    let server = refusing(&[3], 404);
    go(&server, &[UNDOABLE, &TAG.replace("id: tag", "undo: covered"), READ]).run("items +go").exits(3);
    assert_eq!(calls(&server)[3..], ["DELETE /items/1"]);
}

#[test]
fn each_finished_item_of_a_loop_is_undone() {
    let server = refusing(&[3], 422);
    go(&server, &[&UNDOABLE.replace("id: made", "for-each: '[1, 1, 2]'")]).run("items +go").exits(2);
    assert_eq!(calls(&server)[3..], ["DELETE /items/2", "DELETE /items/1"]);
}

#[test]
fn a_write_whose_undo_fails_is_named_as_left_standing() {
    let server = refusing(&[2, 3], 403);
    go(&server, &[UNDOABLE, TAG]).run("items +go").fails(8, r#"{"id":"1"}"#);
}

#[test]
fn under_if_not_exists_a_resource_that_is_there_ends_the_run_and_is_not_undone() {
    let server = Server::scripted(vec![Reply::json(409, json!({"message": "already exists"}))]);
    let run = go(&server, &[UNDOABLE, ORDER]).run("items +go --if-not-exists").exits(0);
    assert_eq!(run.report()["notice"], "skipped");
    server.take_one();
}

#[test]
fn with_a_write_left_standing_the_suggestion_takes_up_where_it_stopped() {
    for status in [403, 429] {
        let server = refusing(&[2], status);
        let ocli = go(&server, &[CREATE, TAG]);
        let error = ocli.run("items +go --retries 0").fails(8, "--idempotency-key");
        ocli.run(suggested(&error)).ok();
        assert_eq!(ocli.run(suggested(&error)).exits(0).report()["notice"], "replayed");
        assert_eq!(calls(&server), ["POST /items", "POST /items/1/tags", "POST /items/1/tags"]);
    }
}

#[test]
fn a_rerun_after_an_undo_makes_the_write_again_under_a_new_key() {
    let server = refusing(&[2], 429);
    let ocli = go(&server, &[ORDER, CREATE]);
    ocli.run(KEYED).exits(6);
    ocli.run(KEYED).ok();
    assert_eq!(calls(&server)[2..], ["DELETE /orders/1", "POST /orders", "POST /items"]);
    let sent = server.received();
    assert_ne!(sent[0].header("idempotency-key"), sent[3].header("idempotency-key"));
}

#[test]
fn a_rerun_after_a_kill_repeats_no_finished_step() {
    let server = counting(|earlier, _| if earlier == 1 { stall() } else { made(earlier + 1) });
    let ocli = go(&server, &[CREATE, ORDER]);
    kill_when(&ocli, KEYED, || server.received().len() == 2);
    ocli.run(KEYED).ok();
    assert_eq!(calls(&server), ["POST /items", "POST /orders", "POST /orders"]);
    let sent = server.received();
    assert_eq!(sent[1].header("idempotency-key"), sent[2].header("idempotency-key"));
}

#[test]
fn a_step_in_doubt_can_be_settled_by_the_suggested_rerun() {
    let server = refusing(&[2], 500);
    let ocli = go(&server, &[UNDOABLE, &TAG.replace("items.tag", "items.order")]);
    let error = ocli.run("items +go --retries 0").fails(8, "--idempotency-key");
    ocli.run(suggested(&error)).exits(0);
}

#[test]
fn repeating_a_run_that_succeeded_never_undoes_its_work() {
    let server = refusing(&[3], 503);
    let ocli = go(&server, &[UNDOABLE, READ]);
    ocli.run(KEYED).ok();
    ocli.run(KEYED);
    assert!(!calls(&server).contains(&"DELETE /items/1".to_owned()));
}

#[test]
fn reusing_a_key_with_other_flags_is_a_conflict_and_undoes_nothing() {
    let server = numbering();
    let ocli = open_shop(&server);
    let tag = TAG.replace("size: 1", "name: $flags.tag");
    shortcut(&ocli, "items/go", &format!("summary: Go\nflags: {{tag: {{}}}}\nsteps: [{UNDOABLE}, {tag}]"));
    ocli.run(&format!("{KEYED} --tag a")).ok();
    let second = ocli.run(&format!("{KEYED} --tag b"));
    assert_eq!(calls(&server), ["POST /items", "POST /items/1/tags"]);
    second.exits(5);
}

#[test]
fn a_write_whose_reply_is_a_download_is_keyed_like_any_other() {
    let server = numbering();
    let ocli = go(&server, &["{call: items.create, body: {size: 1}, download: true}"]);
    ocli.run(KEYED).ok();
    ocli.run(KEYED).exits(0);
    server.take_one();
}

#[test]
fn a_keyed_run_that_uses_the_time_can_be_repeated_later() {
    let server = numbering();
    let ocli = go(&server, &["{call: items.create, body: {size: $now}}"]);
    ocli.run(KEYED).ok();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(ocli.run(KEYED).exits(0).report()["notice"], "replayed");
}

#[test]
fn a_result_that_cannot_be_made_undoes_nothing_and_is_not_a_plain_failure() {
    let server = numbering();
    let ocli = open_shop(&server);
    shortcut(&ocli, "items/go", &format!("summary: Go\nsteps: [{UNDOABLE}]\nresult: $steps.made.id.name"));
    ocli.run("items +go").exits(8);
    server.take_one();
}

const TAGGING: &str = "
summary: x
steps:
  - {id: item, call: items.create, body: {size: 1}, undo: {call: items.delete, params: {id: .id}}}
  - {id: tags, for-each: '[1, 2]', call: items.tag, params: {id: $steps.item.id}, body: {size: $item}, undo: covered}
";

#[cfg(unix)]
#[test]
fn an_interrupt_undoes_the_finished_steps() {
    let (server, release) = holding_second_reply();
    let ocli = open_shop(&server);
    shortcut(&ocli, "items/tagged", TAGGING);
    terminate_when(&ocli, "items +tagged", || server.received().len() == 2, release).fails(1, "undone");
    assert_eq!(calls(&server), ["POST /items", "POST /items/0/tags", "DELETE /items/0"]);
}

#[test]
fn an_undo_settles_the_doubt_about_a_step_that_it_covers() {
    let server = counting(|earlier, _| if earlier == 1 { refusal(502) } else { made(7) });
    let ocli = open_shop(&server);
    shortcut(&ocli, "items/tagged", TAGGING);
    ocli.run("items +tagged --idempotency-key k").fails(6, "undone");
    ocli.run("items +tagged --idempotency-key k").ok();
    assert_eq!(calls(&server)[2..], ["DELETE /items/7", "POST /items", "POST /items/7/tags", "POST /items/7/tags"]);
}

/// Runs a shortcut that tags what it lists, has its eighth write refused, and runs it again. `listed` gives
/// the list for the first run and for the second. The result is the rerun, with its writes.
fn swept_again(listed: fn(bool) -> Value, step: &str) -> (Run, Vec<String>) {
    let server = counting(move |earlier, request| match (request.method.as_str(), earlier) {
        ("GET", _) => Reply::json(200, listed(earlier > 0)),
        (_, 8) => refusal(422),
        _ => made(1),
    });
    let ocli = open_shop(&server);
    let tag = format!("{{for-each: $steps.all, call: items.tag, params: {{id: $item.number}}, {step}}}");
    shortcut(&ocli, "items/sweep", &format!("summary: x\nsteps: [{{id: all, call: items.list}}, {tag}]"));
    ocli.run("items +sweep --idempotency-key k").fails(8, "and 2 earlier writes");
    (ocli.run("items +sweep --idempotency-key k"), calls(&server)[10..].to_vec())
}

#[test]
fn a_rerun_neither_repeats_nor_skips_a_write_though_what_it_reads_has_changed() {
    let lists: [fn(bool) -> Value; 3] = [
        |later| (1..=9).map(|number| json!({"id": number, "number": number, "touched": later})).collect(),
        |later| (1..=9).map(|number| json!({"number": number, "touched": later})).collect(),
        // The items share an id, and the list loses its head.
        |later| (1 + u8::from(later)..=9).map(|number| json!({"id": 1, "number": number})).collect(),
    ];
    for listed in lists {
        let (run, writes) = swept_again(listed, "body: {size: 1}");
        run.exits(0);
        assert_eq!(writes, ["POST /items/8/tags", "POST /items/9/tags"]);
    }
    let (run, writes) = swept_again(lists[0], "body: {note: $item.touched | tostring}");
    run.fails(5, "A new key would repeat");
    assert!(writes.is_empty(), "{writes:?}");
}
