//! Ctrl-C: leaves no temporary file behind and no output half written.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

type Cleanup = Box<dyn FnOnce() + Send>;

static CLEANUPS: Mutex<Vec<Option<Cleanup>>> = Mutex::new(Vec::new());

const INTERRUPTED: i32 = 130;

fn cleanups() -> MutexGuard<'static, Vec<Option<Cleanup>>> {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs its cleanup if the process is interrupted before the guard is dropped.
pub struct Guard(usize);

/// The handler costs a thread, so only work that needs it installs it.
pub fn on_interrupt(cleanup: impl FnOnce() + Send + 'static) -> Guard {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // Without a handler the signal still ends the process.
        let _ = ctrlc::set_handler(|| {
            // A writer that is stuck on a full pipe must not keep the process alive.
            std::thread::spawn(|| {
                std::thread::sleep(std::time::Duration::from_secs(1));
                std::process::exit(INTERRUPTED);
            });
            let mut pending = cleanups();
            pending.drain(..).flatten().for_each(|cleanup| cleanup());
            std::process::exit(INTERRUPTED);
        });
    });
    let mut pending = cleanups();
    pending.push(Some(Box::new(cleanup)));
    Guard(pending.len() - 1)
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
