//! A reader that goes away, and Ctrl-C.

use std::io::Read;

use super::fixtures::{Running, begin, cursor_page, query, send, things};
use crate::support::{Ocli, Reply};

/// Reads a little, as `head` does, and closes the pipe.
fn exits_quietly_when_its_reader_goes(ocli: &Ocli, line: &str) {
    let mut running = Running::start(ocli, line);
    running.0.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    running.finish().ok();
}

#[test]
fn a_closed_pipe_ends_an_endless_reply_quietly() {
    let replies = [("text/event-stream", "data: {}\n\n"), ("application/x-ndjson", "{}\n"), ("video/mp4", "\0\0")];
    for (media_type, piece) in replies {
        let (ocli, _server) = things(&[], move |_| {
            Reply::raw(move |connection| {
                begin(connection, media_type, None);
                while send(connection, piece.repeat(100)) {}
            })
        });
        exits_quietly_when_its_reader_goes(&ocli, "things list");
    }
}

#[test]
fn a_closed_pipe_stops_the_fetching_of_endless_pages() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| cursor_page(request, usize::MAX));
    exits_quietly_when_its_reader_goes(&ocli, "things list --page-all");
    exits_quietly_when_its_reader_goes(&ocli, "things list --page-all --format ndjson");
}

#[test]
fn a_closed_pipe_ends_a_built_in_command_quietly() {
    for line in ["--help", "schema --all", "skill", "completion bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ocli = Ocli::new();
        Running(ocli.command(line).stdout(writer).spawn().unwrap()).finish().ok();
    }
}

#[cfg(unix)]
mod ctrl_c {
    use super::super::fixtures::{files, items, position, stall, wait_until};
    use super::*;
    use crate::support::Run;

    fn interrupt(running: Running) -> Run {
        let status = std::process::Command::new("kill").args(["-INT", &running.0.id().to_string()]).status();
        assert!(status.unwrap().success());
        running.finish().exits(130)
    }

    #[test]
    fn leaves_the_old_file_and_no_part_of_a_download() {
        let (ocli, server) = things(&[], |_| {
            Reply::raw(|connection| {
                begin(connection, "application/zip", Some(4_000_000));
                send(connection, vec![0; 2_000_000]);
                stall(connection);
            })
        });
        let old = ocli.write("old", "precious");
        let running = Running::start(&ocli, "things get --id 1 --output old");
        wait_until("the download starts", || !server.received().is_empty());
        interrupt(running);
        assert_eq!(std::fs::read(old).unwrap(), b"precious");
        assert_eq!(files(&ocli), ["old"]);
    }

    #[test]
    fn leaves_the_pages_so_far_as_valid_json() {
        let (ocli, server) = things(&[query("cursor", "string")], |request| {
            if position(request, "cursor") == Some(4) { Reply::raw(stall) } else { cursor_page(request, 9) }
        });
        let running = Running::start(&ocli, "things list --page-all");
        wait_until("the third page is asked for", || server.received().len() == 3);
        assert_eq!(interrupt(running).json(), items(0..4));
    }
}
