//! The user's corrections to what was understood.

use itertools::Itertools;
use perfdrop::{
    experiment::{ColumnUse, Pattern, PatternError},
    model::Role,
    report::{Document, Edit, Look, Refusal, Scope, Setting, file, link, share::Privacy},
};

use crate::support::*;

fn levels(report: &Document, key: &str) -> String {
    report
        .runs()
        .iter()
        .map(|run| run.dimension(key).map_or("-", |level| level.as_str()))
        .join(" ")
}

#[test]
fn a_pattern_names_the_parts_until_it_is_removed() {
    let mut report = report(&named(&["alpha-7b_2_64", "alpha-7b_4_64", "beta_v2-13b_2_128"]));
    let guessed = content(&report);
    let pattern: Pattern = "{model}_{gpus}_{concurrency}".parse().unwrap();
    report.must(Edit::AddPattern(pattern.clone()));
    assert_eq!(levels(&report, "model"), "alpha-7b alpha-7b beta_v2-13b");
    assert_eq!(levels(&report, "gpus"), "2 4 2");
    assert_eq!(
        value(&report.runs()[0], "output_token_throughput_per_gpu_avg"),
        Some(320.0)
    );
    report.must(Edit::RemovePattern(pattern));
    assert_eq!(content(&report), guessed);
}

#[test]
fn a_faulty_pattern_is_refused_with_its_cause() {
    assert_eq!("model_tp".parse::<Pattern>(), Err(PatternError::NoPart));
    assert_eq!("{model_tp".parse::<Pattern>(), Err(PatternError::Brace));
    assert_eq!("{a}_{a}".parse::<Pattern>(), Err(PatternError::Twice("a".into())));
}

#[test]
fn a_role_makes_and_unmakes_repeats() {
    let mut report = read("engine,rack,score\na,north,10\na,south,11\nb,north,20\nb,south,21\n");
    assert_eq!(sentence(&report), "2 engines × 2 values of rack, one run each.");
    report.must(Edit::SetRole {
        key: "rack".into(),
        role: Role::Provenance,
    });
    assert_eq!(sentence(&report), "2 engines, 2 repeats each.");
    let mut report = crate::support::report(&named(&["run_1", "run_2"]));
    report.must(Edit::SetRole {
        key: "repeat".into(),
        role: Role::Configuration,
    });
    assert_eq!(sentence(&report), "2 values of repeat, one run each.");
}

#[test]
fn a_rename_brings_its_role_follows_the_view_and_holds_for_later_files() {
    let files = named(&["x_8", "x_32", "x_64"]);
    let mut report = report(&files[..2]);
    report.must(Setting::Filters(vec!["x!=1".into()]));
    report.must(Look::Find("X > 2".into()));
    report
        .apply(Edit::RenameDimension {
            old: "x".into(),
            new: "people".into(),
        })
        .unwrap();
    report
        .apply(Edit::RenameDimension {
            old: "people".into(),
            new: "concurrency".into(),
        })
        .unwrap();
    add(&mut report, &files[2..]);
    assert_eq!(levels(&report, "concurrency"), "8 32 64");
    assert_eq!(report.experiment().role("concurrency".into()), Role::Load);
    assert_eq!(report.view().filters, ["concurrency!=1"]);
    assert_eq!(report.view().find, "concurrency > 2");
    assert_eq!(
        report.apply(Edit::RenameDimension {
            old: "concurrency".into(),
            new: "tool".into()
        }),
        Err(Refusal::Taken("tool".into()))
    );
    assert_eq!(
        report.apply(Edit::RenameDimension {
            old: "concurrency".into(),
            new: "a=b".into()
        }),
        Err(Refusal::NoWord)
    );
}

#[test]
fn a_dropped_dimension_comes_back_whole() {
    let mut report = read("engine,rack,score\na,north,10\na,south,11\n");
    let before = content(&report);
    report.must(Edit::DropDimension("rack".into()));
    assert_eq!(sentence(&report), "One configuration, 2 repeats.");
    let mut saved = file::decode(&file::encode(&report)).unwrap();
    saved.must(Edit::RestoreDimension("rack".into()));
    assert_eq!(content(&saved), before);
}

#[test]
fn columns_turn_from_dimension_to_metric_and_back() {
    let mut report = read("threads,score\n2,5\n4,9\n");
    let before = content(&report);
    report.must(Edit::UseColumn {
        key: "threads".into(),
        chosen: ColumnUse::Metric,
    });
    assert_eq!(value(&report.runs()[1], "threads"), Some(4.0));
    assert_eq!(levels(&report, "threads"), "- -");
    report.must(Edit::UseColumn {
        key: "threads".into(),
        chosen: ColumnUse::Dimension,
    });
    assert_eq!(content(&report), before);
}

#[test]
fn a_link_carries_the_corrections() {
    let mut report = report(&named(&["north_a_8", "north_b_8", "south_a_8", "south_b_8"]));
    report.must(Edit::AddPattern("{rack}_{build}_{gpus}".parse().unwrap()));
    report.must(Edit::SetRole {
        key: "rack".into(),
        role: Role::Provenance,
    });
    report
        .apply(Edit::RenameDimension {
            old: "build".into(),
            new: "kernel".into(),
        })
        .unwrap();
    let opened = link::decode(&link::encode(&for_link(&report, Privacy::Kept)).unwrap()).unwrap();
    assert_eq!(sentence(&opened), "2 values of kernel, 2 repeats each.");
    assert_eq!(opened.rules(), report.rules());
}

#[test]
fn a_dimension_set_on_what_a_filter_finds_is_set_on_later_files_too_until_it_is_forgotten() {
    let mut report = read("model,score\nsmall,1.5\nlarge,2.5\n");
    report.must(Look::Find("model = large".into()));
    report.must(Edit::SetDimension {
        runs: Scope::Shown,
        key: "gpus".into(),
        value: "8".into(),
    });
    let mut saved = file::decode(&file::encode(&report)).unwrap();
    add(&mut saved, &[file("later", "model,score\nsmall,1.6\nlarge,2.6\n")]);
    assert_eq!(levels(&saved, "gpus"), "- 8 - 8");
    saved.must(Edit::ForgetAssignment(0));
    add(&mut saved, &[file("last", "model,score\nlarge,2.7\n")]);
    assert_eq!(levels(&saved, "gpus"), "- 8 - 8 -");
}

#[test]
fn a_dimension_set_on_single_runs_is_no_rule() {
    let mut report = read("model,score\nsmall,1.5\n");
    report.must(Edit::SetDimension {
        runs: Scope::Only(vec![report.runs()[0].id]),
        key: "gpus".into(),
        value: "8".into(),
    });
    add(&mut report, &[file("later", "model,score\nsmall,1.6\n")]);
    assert_eq!(levels(&report, "gpus"), "8 -");
}
