//! A row for each measured number.

use super::value::Value;
use crate::{
    analysis::{Directions, direction},
    model::{Record, Run, Sym},
};

pub const HEADER: &[&str] = &[
    "run",
    "status",
    "tag",
    "value",
    "unit",
    "direction",
    "estimated",
    "file",
    "key",
];

pub fn rows<'a>(run: &'a Run, directions: &Directions) -> Vec<Vec<Value<'a>>> {
    let row = |record: &Record| {
        vec![
            Value::Text(run.name.as_str()),
            Value::Text(run.status.key()),
            Value::Text(Sym::from(record.tag).as_str()),
            Value::Number(record.value),
            Value::Text(record.unit.as_str()),
            Value::Text(direction(record.tag, directions).key()),
            Value::flag(record.estimated),
            Value::Text(run.file_of(record).unwrap_or_default().as_str()),
            Value::Text(record.key.as_str()),
        ]
    };
    run.records.iter().map(row).collect()
}
