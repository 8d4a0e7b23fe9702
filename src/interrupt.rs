//! Ctrl-C and SIGTERM: they leave no temporary file behind, no output half written, and where it can be
//! helped no write in doubt.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, Once, OnceLock};
use std::time::{Duration, Instant};

use crate::parallel;

type Cleanup = Box<dyn FnOnce() + Send>;

static CLEANUPS: Mutex<Vec<Option<Cleanup>>> = Mutex::new(Vec::new());

static WIND_DOWNS: AtomicUsize = AtomicUsize::new(0);
static ASKED_TO_STOP: OnceLock<Instant> = OnceLock::new();
const LONGEST_WIND_DOWN: Duration = Duration::from_secs(8);
const INTERRUPTED: i32 = 130;

fn cleanups() -> MutexGuard<'static, Vec<Option<Cleanup>>> {
    parallel::lock(&CLEANUPS)
}

/// Runs its cleanup if the process is interrupted before the guard is dropped.
pub struct Guard(usize);

/// The handler costs a thread, so only work that needs it installs it.
fn install() {
    static INSTALL: Once = Once::new();
    // Without a handler the signal still ends the process.
    INSTALL.call_once(|| drop(listen()));
}

#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use std::io::IsTerminal;
    // Under `nohup` a hang-up is to be ignored, and standard error is then no terminal.
    let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal())).map(drop)
}

#[cfg(not(unix))]
fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(on_signal)
}

fn on_signal() {
    /// `timeout` signals its child and then the child's group, which is one request.
    const SAME_REQUEST: Duration = Duration::from_millis(200);
    match ASKED_TO_STOP.get() {
        Some(at) if at.elapsed() < SAME_REQUEST => {}
        None if WIND_DOWNS.load(Ordering::SeqCst) > 0 => {
            let at = *ASKED_TO_STOP.get_or_init(Instant::now);
            std::thread::spawn(move || end_after_winding_down(at));
        }
        _ => end_process(),
    }
}

fn end_after_winding_down(asked_at: Instant) -> ! {
    const TIME_TO_REPORT: Duration = Duration::from_secs(2);
    while WIND_DOWNS.load(Ordering::SeqCst) > 0 && asked_at.elapsed() < LONGEST_WIND_DOWN {
        std::thread::sleep(Duration::from_millis(100));
    }
    std::thread::sleep(TIME_TO_REPORT);
    end_process()
}

fn end_process() -> ! {
    // A writer that is stuck on a full pipe must not keep the process alive.
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(1));
        std::process::exit(INTERRUPTED);
    });
    let mut pending = cleanups();
    pending.drain(..).flatten().for_each(|cleanup| cleanup());
    std::process::exit(INTERRUPTED)
}

pub fn on_interrupt(cleanup: impl FnOnce() + Send + 'static) -> Guard {
    install();
    let mut pending = cleanups();
    pending.push(Some(Box::new(cleanup)));
    Guard(pending.len() - 1)
}

/// While this is held, a first interrupt only asks the work to stop. A second one ends the process.
pub struct WindDown(());

impl WindDown {
    pub fn allow() -> Self {
        WIND_DOWNS.fetch_add(1, Ordering::SeqCst);
        install();
        Self(())
    }
}

impl Drop for WindDown {
    fn drop(&mut self) {
        WIND_DOWNS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Whether work under a `WindDown` is to begin no further write.
pub fn is_asked_to_stop() -> bool {
    ASKED_TO_STOP.get().is_some()
}

/// Holds an interrupt back until `work` is done.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = cleanups();
    work()
}

impl Guard {
    /// Does the last of the guarded work, after which the cleanup no longer applies.
    pub fn finish<T>(self, work: impl FnOnce() -> T) -> T {
        let mut pending = cleanups();
        pending.get_mut(self.0).and_then(Option::take);
        let result = work();
        drop(pending);
        result
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        cleanups().get_mut(self.0).and_then(Option::take);
    }
}
