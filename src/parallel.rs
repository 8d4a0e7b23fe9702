//! Work shared among threads, with its results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`. Nothing here leaves its data half changed, so a panic elsewhere is no reason to refuse.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work` on each item, `threads` at a time, and hands each result to `take` in the items' order.
/// Once `take` fails, no further item is begun.
pub fn in_order<T: Sync, R: Send, E>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<(), E>,
) -> Result<(), E> {
    let next = AtomicUsize::new(0);
    let claimed = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        positions.map_while(|position| Some((position, work(items.get(position)?))))
    };
    std::thread::scope(|scope| {
        let (sender, receiver) = std::sync::mpsc::sync_channel(threads);
        for sender in std::iter::repeat_n(sender, if threads > 1 { threads.min(items.len()) } else { 0 }) {
            // Sending fails once the receiver is gone.
            let worker = move || claimed().try_for_each(|done| sender.send(done).map_err(drop));
            let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        let (mut waiting, mut taken) = (BTreeMap::new(), 0);
        // Where no thread was started, the items are all still to be claimed here.
        for (position, result) in receiver.into_iter().chain(claimed()) {
            waiting.insert(position, result);
            while let Some(result) = waiting.remove(&taken) {
                take(&items[taken], result)?;
                taken += 1;
            }
        }
        Ok(())
    })
}

/// The result of `work` for each item that `produce` hands over. Where the job `is_large`, the other cores
/// start on the items while more are being produced.
pub fn map_produced<T: Send, R: Send>(
    is_large: bool,
    produce: impl FnOnce(&mut dyn FnMut(T)),
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    const MOST_THREADS: usize = 8;
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    let (sender, receiver) = std::sync::mpsc::channel();
    let (receiver, results) = (Mutex::new(receiver), Mutex::new(BTreeMap::new()));
    let drain = || {
        for (position, item) in std::iter::from_fn(|| lock(&receiver).recv().ok()) {
            let result = work(item);
            lock(&results).insert(position, result);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..if is_large { cores() } else { 1 } {
            // What a thread that does not start leaves undone is done below.
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        let mut positions = 0_usize..;
        produce(&mut move |item| drop(sender.send((positions.next(), item))));
        drain();
    });
    std::mem::take(&mut *lock(&results)).into_values().collect()
}

pub fn map<T: Sync, R: Send>(items: &[T], is_large: bool, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const ITEMS_AT_ONCE: usize = 16;
    let batches = map_produced(
        is_large,
        |give| items.chunks(ITEMS_AT_ONCE).for_each(give),
        |batch| batch.iter().map(&work).collect::<Vec<_>>(),
    );
    batches.into_iter().flatten().collect()
}

/// Does deeply recursive `work` on a thread with a large stack, of which only the part in use takes memory.
pub fn with_large_stack<R: Send>(work: impl Fn() -> R + Sync) -> R {
    const STACK_BYTES: usize = 256 << 20;
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_a_refusal_stops_the_work() {
        let items: Vec<usize> = (0..2000).collect();
        assert_eq!(map(&items, true, |item| *item), items);
        for threads in [1, 3] {
            let begun = AtomicUsize::new(0);
            let refuse = |item: &usize, _| Err(*item);
            assert_eq!(in_order(&items, threads, |_| begun.fetch_add(1, Ordering::Relaxed), refuse), Err(0));
            assert!(threads > 1 || begun.into_inner() == 1);
        }
    }
}
