//! nvprof's table of unified-memory transfers and faults, which are no part of the GPU total.

use crate::{
    import::profile::quantity,
    model::{Activity, Group},
    source::cells::{CsvLine, words_then_rest},
};

pub fn row(line: &str, csv: Option<&mut CsvLine>) -> Option<Activity> {
    let row = |name: &str, calls: &str| {
        Some(Activity {
            calls: calls.parse().ok()?,
            ..Activity::new(Group::UnifiedMemory, name)
        })
    };
    if let Some((name, count)) = line
        .trim()
        .strip_prefix("Total ")
        .and_then(|rest| rest.split_once(": "))
    {
        return row(name, count).filter(|_| name.starts_with("CPU "));
    }
    let bytes = |cell: &str| quantity::bytes(cell, "", 1024.0).map(|bytes| bytes.round() as u64);
    let Some(csv) = csv else {
        let ([calls, .., size, time], name) = words_then_rest::<6>(line)?;
        let activity = Activity {
            bytes: bytes(size),
            total: quantity::time(time, None),
            ..row(name, calls)?
        };
        return (activity.bytes.is_some() || activity.total.is_some()).then_some(activity);
    };
    // As CSV the times are all zero, and a count of faults is printed as a size.
    let [_, calls, _, _, _, size, _, name] = csv.split(line)[..] else {
        return None;
    };
    if calls.is_empty() {
        row(name, size.trim_end_matches('B'))
    } else {
        Some(Activity {
            bytes: bytes(size),
            ..row(name, calls)?
        })
    }
}
