//! A caller's word that it no longer wants an order's answer.

use std::sync::Arc;
use std::time::Duration;

/// Ends an order's waits, pages and streams. A write that has left is still seen through.
#[derive(Clone)]
pub struct Cancellation(Arc<dyn Fn() -> bool + Send + Sync>);

impl Cancellation {
    /// How often a wait looks at it.
    pub(crate) const TICK: Duration = Duration::from_millis(50);

    /// One that holds from when `is_cancelled` says so.
    pub fn when(is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(is_cancelled))
    }

    pub(crate) fn is_set(&self) -> bool {
        (self.0)()
    }
}
