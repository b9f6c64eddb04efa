//! The user's corrections to what was understood.

use itertools::Itertools;
use perfdrop::{
    experiment::{ColumnUse, Pattern, PatternError},
    model::Role,
    report::{
        RenameError, Report, file, link,
        share::{Choices, for_link},
    },
};

use crate::support::*;

fn levels(report: &Report, key: &str) -> String {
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
    report.add_pattern(pattern.clone());
    assert_eq!(levels(&report, "model"), "alpha-7b alpha-7b beta_v2-13b");
    assert_eq!(levels(&report, "gpus"), "2 4 2");
    assert_eq!(
        value(&report.runs()[0], "output_token_throughput_per_gpu_avg"),
        Some(320.0)
    );
    report.remove_pattern(&pattern);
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
    report.set_role("rack".into(), Role::Provenance);
    assert_eq!(sentence(&report), "2 engines, 2 repeats each.");
    let mut report = crate::support::report(&named(&["run_1", "run_2"]));
    report.set_role("repeat".into(), Role::Configuration);
    assert_eq!(sentence(&report), "2 values of repeat, one run each.");
}

#[test]
fn a_rename_brings_its_role_follows_the_view_and_holds_for_later_files() {
    let files = named(&["x_8", "x_32", "x_64"]);
    let mut report = report(&files[..2]);
    report.view.filters = vec!["x!=1".into()];
    report.rename_dimension("x".into(), "people").unwrap();
    report.rename_dimension("people".into(), "concurrency").unwrap();
    add(&mut report, &files[2..]);
    assert_eq!(levels(&report, "concurrency"), "8 32 64");
    assert_eq!(report.experiment().role("concurrency".into()), Role::Load);
    assert_eq!(report.view.filters, ["concurrency!=1"]);
    assert_eq!(
        report.rename_dimension("concurrency".into(), "tool"),
        Err(RenameError::Taken("tool".into()))
    );
    assert_eq!(
        report.rename_dimension("concurrency".into(), "a=b"),
        Err(RenameError::NoWord)
    );
}

#[test]
fn a_dropped_dimension_comes_back_whole() {
    let mut report = read("engine,rack,score\na,north,10\na,south,11\n");
    let before = content(&report);
    report.drop_dimension("rack".into());
    assert_eq!(sentence(&report), "One configuration, 2 repeats.");
    let mut saved = file::decode(&file::encode(&report)).unwrap();
    saved.restore_dimension("rack".into());
    assert_eq!(content(&saved), before);
}

#[test]
fn columns_turn_from_dimension_to_metric_and_back() {
    let mut report = read("threads,score\n2,5\n4,9\n");
    let before = content(&report);
    report.set_column_use("threads".into(), ColumnUse::Metric);
    assert_eq!(value(&report.runs()[1], "threads"), Some(4.0));
    assert_eq!(levels(&report, "threads"), "- -");
    report.set_column_use("threads".into(), ColumnUse::Dimension);
    assert_eq!(content(&report), before);
}

#[test]
fn a_link_carries_the_corrections() {
    let mut report = report(&named(&["north_a_8", "north_b_8", "south_a_8", "south_b_8"]));
    report.add_pattern("{rack}_{build}_{gpus}".parse().unwrap());
    report.set_role("rack".into(), Role::Provenance);
    report.rename_dimension("build".into(), "kernel").unwrap();
    let opened = link::decode(&link::encode(&for_link(&report, Choices::default())).unwrap()).unwrap();
    assert_eq!(sentence(&opened), "2 values of kernel, 2 repeats each.");
    assert_eq!(opened.rules(), report.rules());
}
