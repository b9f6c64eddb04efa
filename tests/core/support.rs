use std::path::Path;

use perfdrop::{
    experiment::assemble::{Fate, Logged},
    import::read_bytes,
    model::{Input, Run, Tag},
    report::Report,
};
use proptest::test_runner::{Config, RngSeed};

pub type File = (String, Vec<u8>);

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The files under a folder, or one file, named from there on.
pub fn files(root: impl AsRef<Path>) -> Vec<File> {
    let root = root.as_ref();
    let found = walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let name = |path: &Path| {
        path.strip_prefix(root.parent().unwrap())
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    };
    let results = found.filter(|entry| entry.file_type().is_file() && entry.file_name() != "README.md");
    results
        .map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap()))
        .collect()
}

pub fn fixtures(path: &str) -> Vec<File> {
    files(Path::new("tests/fixtures").join(path))
}

pub fn every_file() -> Vec<File> {
    [files("tests/fixtures"), files("samples")].concat()
}

pub fn add(report: &mut Report, files: &[File]) -> Vec<Logged> {
    let read = |(path, bytes): &File| {
        read_bytes(
            Input {
                picked: !path.contains('/'),
                ..Input::picked(path)
            },
            bytes,
        )
    };
    report.add(files.iter().flat_map(read).collect())
}

pub fn report(files: &[File]) -> Report {
    let mut report = Report::default();
    let log = add(&mut report, files);
    assert!(
        !log.iter().any(|logged| matches!(logged.fate, Fate::Failed(_))),
        "{log:?}"
    );
    report
}

pub fn file(path: &str, text: impl AsRef<[u8]>) -> File {
    (path.into(), text.as_ref().into())
}

pub fn read(text: impl AsRef<[u8]>) -> Report {
    report(&[file("input", text)])
}

pub fn failure(name: &str, text: impl AsRef<[u8]>) -> String {
    let log = add(&mut Report::default(), &[file(name, text)]);
    let why = |logged: &Logged| {
        if let Fate::Failed(why) = &logged.fate {
            Some(why.clone())
        } else {
            None
        }
    };
    log.iter()
        .find_map(why)
        .unwrap_or_else(|| panic!("no failure in {log:?}"))
}

pub fn value(run: &Run, tag: &str) -> Option<f64> {
    run.value(Tag::parse(tag))
}

/// What each run says, without where it came from.
pub fn content(report: &Report) -> Vec<String> {
    let run = |run: &Run| {
        let mut dimensions: Vec<_> = run
            .dimensions
            .iter()
            .map(|it| format!("{}={}", it.key, it.value))
            .collect();
        let mut records: Vec<_> = run
            .records
            .iter()
            .map(|it| format!("{}={}", it.tag, it.value))
            .collect();
        dimensions.sort();
        records.sort();
        format!(
            "{} | {} | {}",
            run.status.key(),
            dimensions.join(", "),
            records.join(", ")
        )
    };
    let mut lines: Vec<String> = report.runs().iter().map(run).collect();
    lines.sort();
    lines
}
