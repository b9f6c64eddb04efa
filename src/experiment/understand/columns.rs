//! Turns a column of numbers from a metric into a dimension, and back.

use super::group::Group;
use crate::{
    experiment::{ColumnUse, Rules},
    model::{Dimension, Record, Run, SetBy, Status, Sym, Tag},
};

pub fn follow_rules(group: &mut Group<'_>, rules: &Rules) {
    for (key, chosen) in &rules.columns {
        match chosen {
            ColumnUse::Dimension => to_dimension(group, Tag::parse(key), SetBy::User),
            ColumnUse::Metric => to_metric(group, *key),
        }
    }
}

pub fn to_dimension(group: &mut Group<'_>, tag: Tag, set_by: SetBy) {
    let key = Sym::from(tag);
    let is_only_record = |run: &&mut Run| matches!(run.records[..], [only] if only.tag == tag);
    // A table measures something, so our guess never takes its last column.
    let mut holders = group
        .runs
        .iter()
        .filter(|run| run.status == Status::Valid && run.record(tag).is_some());
    if set_by != SetBy::User && holders.all(is_only_record) {
        return;
    }
    for run in group.runs.iter_mut().filter(|run| run.profile.is_none()) {
        if let Some(at) = run
            .records
            .iter()
            .position(|record| record.tag == tag && !record.derived)
        {
            let record = run.records.remove(at);
            run.put(Dimension {
                unit: record.unit,
                ..Dimension::new(key, record.value.to_string().into(), set_by)
            });
        }
    }
}

fn to_metric(group: &mut Group<'_>, key: Sym) {
    for run in &mut group.runs {
        let Some(dimension) = run.dimensions.iter().find(|own| own.key == key).copied() else {
            continue;
        };
        if let Some(value) = dimension.value.parse::<f64>().ok().filter(|number| number.is_finite()) {
            run.unset(key);
            run.add(Record::converted(Tag::parse(&key), value, &dimension.unit, &key));
        }
    }
}
