//! A profiler's events. Times are in nanoseconds.

/// Work on a GPU.
#[derive(Default)]
pub struct Work {
    /// Left out where it is too coarse to tell overlaps by.
    pub start: Option<i64>,
    pub duration: u64,
    /// Shared with the call that launched the work.
    pub correlation: Option<i64>,
    /// Any number that is the same for the work of one stream of one process.
    pub stream: Option<i64>,
    pub bytes: Option<u64>,
    pub pageable: bool,
}

/// A call or a range on a CPU thread.
pub struct Span {
    pub thread: i64,
    pub start: i64,
    pub duration: u64,
}
