//! Progress on standard error, for a terminal only and only once the work has taken a moment.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::world::World;

const QUIET_START: Duration = Duration::from_millis(400);

pub struct Progress {
    /// `None` where nothing is to be shown.
    template: Option<String>,
    total: Option<u64>,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    /// `is_free` says that no data is being printed to the same terminal.
    pub fn bytes(world: &World, total: Option<u64>, is_free: bool) -> Self {
        let template = if total.is_some() {
            "{bar:30} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left"
        } else {
            "{spinner} {bytes}, {bytes_per_sec}"
        };
        Self::new(world, template.to_owned(), total, is_free)
    }

    pub fn count(world: &World, unit: &str, total: Option<u64>, is_free: bool) -> Self {
        let template = if total.is_some() {
            format!("{{bar:30}} {{pos}} of {{len}} {unit}")
        } else {
            format!("{{spinner}} {{pos}} {unit}")
        };
        Self::new(world, template, total, is_free)
    }

    pub fn waiting(world: &World) -> Self {
        Self::new(world, "{spinner} waiting, {elapsed}: {msg}".to_owned(), None, true)
    }

    /// Shows a state, and the time go by until the next.
    pub fn say(&self, state: String) {
        self.set(0);
        if let Some(bar) = self.bar.get() {
            bar.set_message(state);
            bar.enable_steady_tick(Duration::from_millis(250));
        }
    }

    fn new(world: &World, template: String, total: Option<u64>, is_free: bool) -> Self {
        Self {
            template: (is_free && world.stderr.is_terminal).then_some(template),
            total,
            started: Instant::now(),
            bar: OnceLock::new(),
        }
    }

    pub fn set(&self, position: u64) {
        let Some(template) = self.template.as_ref().filter(|_| self.started.elapsed() > QUIET_START) else { return };
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = self.total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            let bar = bar.with_style(style).with_position(position).with_finish(ProgressFinish::AndClear);
            // What came before the bar did would count as having come in no time.
            bar.reset_eta();
            bar
        });
        bar.set_position(position);
    }

    /// Runs `print` with the bar out of its way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
