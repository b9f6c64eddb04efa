//! nvprof's table of unified-memory transfers and faults, which are no part of the GPU total.

use crate::{
    import::profile::quantity,
    model::{Activity, Group},
    source::cells::{CsvLine, words_then_rest},
};

pub fn row(line: &str, csv: Option<&mut CsvLine>) -> Option<Activity> {
    if let Some((name, count)) = line
        .trim()
        .strip_prefix("Total ")
        .and_then(|rest| rest.split_once(": "))
    {
        return counted(name, count).filter(|_| name.starts_with("CPU "));
    }
    match csv {
        Some(csv) => of_csv(&csv.split(line)),
        None => of_text(line),
    }
}

fn of_text(line: &str) -> Option<Activity> {
    let ([calls, _mean, _min, _max, size, time], name) = words_then_rest(line)?;
    let activity = Activity {
        bytes: bytes(size),
        total: quantity::time(time, None),
        ..counted(name, calls)?
    };
    (activity.bytes.is_some() || activity.total.is_some()).then_some(activity)
}

/// As CSV the times are all zero, and a count of faults is printed as a size.
fn of_csv(cells: &[&str]) -> Option<Activity> {
    match cells {
        [_, "", _, _, _, faults, _, name] => counted(name, faults.trim_end_matches('B')),
        [_, calls, _, _, _, size, _, name] => Some(Activity {
            bytes: bytes(size),
            ..counted(name, calls)?
        }),
        _ => None,
    }
}

fn counted(name: &str, calls: &str) -> Option<Activity> {
    Some(Activity {
        calls: calls.parse().ok()?,
        ..Activity::new(Group::UnifiedMemory, name)
    })
}

fn bytes(cell: &str) -> Option<u64> {
    quantity::bytes(cell, "", 1024.0).map(|bytes| bytes.round() as u64)
}
