//! A row for each kernel, copy, call and range of a profile, and for its totals.

use super::value::Value;
use crate::model::{Activity, Group, Map, Run};

pub const HEADER: &[&str] = &[
    "run",
    "type",
    "time_percent",
    "time_ms",
    "calls",
    "avg_ms",
    "min_ms",
    "max_ms",
    "name",
    "category",
    "gpu",
    "bytes",
    "is_total",
    "counters",
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Row,
    Total,
}

pub fn rows(run: &Run) -> Vec<Vec<Value<'_>>> {
    let Some(profile) = &run.profile else { return Vec::new() };
    let whole = |&group: &Group| Some((group, profile.total(group, |_| true)?.time?));
    let wholes: Map<Group, u64> = Group::ALL.iter().filter_map(whole).collect();
    let mut rows = Vec::new();
    for activity in &profile.activities {
        rows.push(
            [
                figures(run, activity, Part::Row, &wholes),
                vec![Value::Counters(&activity.counters)],
            ]
            .concat(),
        );
    }
    for total in profile.summary_rows() {
        rows.push([figures(run, &total, Part::Total, &wholes), vec![Value::Counters(&[])]].concat());
    }
    rows
}

/// All of a row but its counters.
fn figures(run: &Run, activity: &Activity, part: Part, wholes: &Map<Group, u64>) -> Vec<Value<'static>> {
    let milliseconds = |time: Option<u64>| Value::number(time.map(|time| time as f64 / 1e6));
    let share = activity
        .total
        .zip(wholes.get(&activity.group))
        .map(|(time, whole)| 100.0 * time as f64 / *whole as f64);
    let has_category = activity.group == Group::Gpu && part == Part::Row;
    vec![
        Value::Text(run.name.as_str()),
        Value::Text(activity.group.key()),
        Value::number(share),
        milliseconds(activity.total),
        Value::Count(activity.calls),
        Value::number(activity.mean().filter(|_| part == Part::Row).map(|mean| mean / 1e6)),
        milliseconds(activity.min),
        milliseconds(activity.max),
        Value::Text(activity.name.as_str()),
        Value::Text(if has_category { activity.category.key() } else { "" }),
        activity.gpu.map_or(Value::Missing, |gpu| Value::Count(gpu.into())),
        activity.bytes.map_or(Value::Missing, Value::Count),
        Value::flag(part == Part::Total),
    ]
}
