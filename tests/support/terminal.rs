//! Runs the binary on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use super::Ocli;

impl Ocli {
    /// The exit code and all that a terminal of `columns` shows. `typed` is the answer to any question.
    pub fn on_terminal(&self, line: &str, columns: u16, typed: &str) -> (i32, String) {
        let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&screen).unwrap();
        pty::unlockpt(&screen).unwrap();
        tcsetwinsize(&screen, Winsize { ws_row: 50, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let name = pty::ptsname(&screen, Vec::new()).unwrap();
        let side = || rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap();
        let mut child = {
            let mut command = self.command(line);
            command.env("NO_COLOR", "1").stdin(side()).stdout(side()).stderr(side()).spawn().unwrap()
        };
        let (mut screen, mut shown, mut chunk) = (File::from(screen), Vec::new(), [0; 4096]);
        // Reading fails once the program has closed its side.
        while let Ok(length @ 1..) = screen.read(&mut chunk) {
            shown.extend(&chunk[..length]);
            if shown.ends_with(b"[y/N] ") {
                writeln!(screen, "{typed}").unwrap();
            }
        }
        (child.wait().unwrap().code().unwrap(), String::from_utf8_lossy(&shown).replace("\r\n", "\n"))
    }
}
