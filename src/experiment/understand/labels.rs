//! Text that people and scripts write into a result, such as a `tag` or a `run_id`.
//!
//! A label like `base_r1_sharegpt` is a name, and is read as one. Once its parts are dimensions, the label itself only
//! says which run it is.

use super::{
    fields::{self, Finding},
    group::{Group, splits},
};
use crate::{
    experiment::{
        keys::{self, Meaning},
        names::{self, Reading, without_extension},
        partition::Partition,
    },
    model::{Set, SetBy, Sym},
};

pub fn read(group: &mut Group<'_>) {
    for key in group.varying_keys() {
        match keys::meaning(&key) {
            Meaning::Label if is_open(group, key) => read_label(group, key),
            Meaning::Id if is_open(group, key) => read_id(group, key),
            _ => {}
        }
    }
}

/// Our own are read already, and the parts of a private label would not be private.
fn is_open(group: &Group<'_>, key: Sym) -> bool {
    let mut dimensions = group.runs.iter().flat_map(|run| &run.dimensions);
    dimensions.any(|own| own.key == key && own.set_by != SetBy::Names && !own.private)
}

fn read_label(group: &mut Group<'_>, key: Sym) {
    let mut findings = parts_of(group, key);
    let is_one_level = |only: &Finding| only.reading != Reading::Provenance && keys::numeric(&only.key).is_none();
    let has_private_part = group
        .runs
        .iter()
        .flat_map(|run| &run.dimensions)
        .any(|own| own.key == key && own.private);
    if has_private_part || findings.is_empty() || matches!(&findings[..], [only] if is_one_level(only)) {
        return;
    }
    let cells = group.cells();
    findings.retain(|finding| finding.reading == Reading::Provenance || splits(&cells, &finding.column));
    fields::settle(group, findings);
    group.provenance.insert(key);
}

/// An id is provenance, but `baseline_17` and `fused_18` are no repeats.
fn read_id(group: &mut Group<'_>, key: Sym) {
    let cells = group.cells();
    if cells.count == group.runs.len() {
        return;
    }
    let ids = Partition::by(group.column(key));
    let is_level = |finding: &Finding| {
        let is_known =
            keys::find(&finding.key).is_some_and(|known| !known.meaning.is_weak()) && !keys::is_neutral(&finding.key);
        let has_plain_words = finding
            .column
            .iter()
            .flatten()
            .any(|value| !value.contains(char::is_numeric));
        let recurs = Partition::by(&finding.column).count < ids.count;
        let is_number = finding
            .column
            .iter()
            .flatten()
            .all(|value| value.parse::<f64>().is_ok());
        is_known || has_plain_words || recurs && !(is_number && keys::is_neutral(&finding.key))
    };
    let mut findings = parts_of(group, key);
    findings.retain(|finding| {
        finding.reading != Reading::Provenance && is_level(finding) && splits(&cells, &finding.column)
    });
    fields::settle(group, findings);
}

fn parts_of(group: &Group<'_>, key: Sym) -> Vec<Finding> {
    let mut distinct: Set<Sym> = Set::default();
    let mut lines = Vec::with_capacity(group.runs.len());
    for run in &group.runs {
        let label = run
            .dimensions
            .iter()
            .find(|own| own.key == key && own.set_by != SetBy::Names && !own.private);
        lines.push(label.map(|label| distinct.insert_full(label.value).0));
    }
    let found = names::read(distinct.iter().map(|label| vec![without_extension(label.as_str())]));
    found
        .into_iter()
        .map(|field| Finding::of(field, &lines, distinct.len()))
        .collect()
}
