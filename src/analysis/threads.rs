//! Work for several threads, of which a page has only one.

/// Calls `work` with each item, each on a thread of its own, and gives the results in order.
pub fn on_own_threads<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    if crate::IN_BROWSER {
        return items.into_iter().map(work).collect();
    }
    let mut items = items.into_iter();
    let first = items.next();
    let work = &work;
    std::thread::scope(|scope| {
        let others = Vec::from_iter(items.map(|item| scope.spawn(move || work(item))));
        let own = first.map(work);
        let joined = others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.into_iter().chain(joined).collect()
    })
}
