//! MLPerf's system descriptions, which give dimensions to the runs of their system.

use crate::model::{Family, Map, Run, SetBy, Sym, key};

pub fn describe(runs: &mut [Run], systems: &[Run]) {
    if systems.is_empty() {
        return;
    }
    let mut by_name: Map<Option<Sym>, Vec<&Run>> = Map::default();
    for system in systems {
        by_name.entry(system.dimension(key::SYSTEM)).or_default().push(system);
    }
    for run in runs {
        let namesakes = by_name.get(&run.dimension(key::SYSTEM)).map_or(&[][..], Vec::as_slice);
        let Some(system) = namesakes.iter().find(|system| share_a_submitter(system, run)) else {
            continue;
        };
        for dimension in &system.dimensions {
            let is_users = run
                .dimensions
                .iter()
                .any(|own| own.key == dimension.key && own.set_by == SetBy::User);
            if !is_users {
                run.put(*dimension);
            }
        }
    }
}

/// A system's name is unique only within its submitter's folder.
fn share_a_submitter(system: &Run, run: &Run) -> bool {
    let (Some(system), Some(run)) = (system.sources.first(), run.sources.first()) else {
        return false;
    };
    run.family == Family::Mlperf && run.path.starts_with(system.folder().trim_end_matches("systems"))
}
