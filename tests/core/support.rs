use std::path::Path;

use itertools::Itertools;
use perfdrop::{
    analysis::{
        compare::Comparison,
        gate::{Gate, judge},
    },
    draw::html,
    experiment::{
        Design,
        assemble::{Fate, Logged},
    },
    import::read_bytes,
    model::{Entry, Input, Run, Tag},
    present::{self, Block, Screen},
    query::{Overview, compare::CompareAnswer},
    report::{
        Command, Contender, Document, Look, Page, Place, Selection,
        share::{self, Form, Privacy, Wishes},
    },
};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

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

pub fn entries(files: &[File]) -> Vec<Entry> {
    let read = |(path, bytes): &File| {
        read_bytes(
            Input {
                picked: !path.contains('/'),
                ..Input::picked(path)
            },
            bytes,
        )
    };
    files.iter().flat_map(read).collect()
}

pub fn add(report: &mut Document, files: &[File]) -> Vec<Logged> {
    report.must(Command::Add(entries(files)));
    report.log().last_drop().to_vec()
}

pub trait Shorthand {
    fn must(&mut self, command: impl Into<Command>);
    fn design(&self) -> Design<'_>;
}

impl Shorthand for Document {
    fn must(&mut self, command: impl Into<Command>) {
        self.apply(command).unwrap();
    }

    fn design(&self) -> Design<'_> {
        Selection::of(self).design()
    }
}

pub fn go(page: Page) -> Look {
    Look::Go(Place { page, run: None })
}

/// Every run, without its detail.
pub fn for_link(report: &Document, privacy: Privacy) -> Document {
    let wishes = Wishes {
        privacy,
        ..Wishes::default()
    };
    share::prepare(report, &wishes, Form::Link).document
}

/// The view as a file of HTML.
pub fn html(report: &Document) -> String {
    html::file(report, &present::render(report, Screen::DOCUMENT), "")
}

pub fn report(files: &[File]) -> Document {
    let mut report = Document::default();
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

pub fn read(text: impl AsRef<[u8]>) -> Document {
    report(&[file("input", text)])
}

pub fn failure(name: &str, text: impl AsRef<[u8]>) -> String {
    let log = add(&mut Document::default(), &[file(name, text)]);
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
pub fn content(report: &Document) -> Vec<String> {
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

/// A result of vLLM's benchmark that is `speed` times as fast as the usual, with `more` fields.
pub fn vllm(speed: f64, more: Value) -> String {
    let mut result = json!({
        "backend": "vllm", "model_id": "demo", "num_prompts": 1000, "request_rate": "inf", "duration": 100.0 / speed,
        "completed": 1000, "failed": 0, "total_input_tokens": 128_000, "total_output_tokens": 64_000,
        "request_throughput": 10.0 * speed, "output_throughput": 640.0 * speed,
        "median_ttft_ms": 80.0 / speed, "p99_ttft_ms": 200.0 / speed,
    });
    result
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    result.to_string()
}

/// A folder of results that record nothing but how fast they were.
pub fn folder(top: &str, speeds: &[(&str, f64)]) -> Vec<File> {
    let result =
        |(name, speed): &(&str, f64)| file(&format!("{top}/{name}.json"), vllm(*speed, json!({ "model_id": "" })));
    speeds.iter().map(result).collect()
}

/// As `folder`, with results that are nearly equal.
pub fn named(names: &[impl AsRef<str>]) -> Vec<File> {
    let speeds = (0..).map(|at| 1.0 + f64::from(at % 7) / 1000.0);
    folder("results", &names.iter().map(AsRef::as_ref).zip(speeds).collect_vec())
}

/// The answer that a view opens with.
pub fn answer(report: &Document, page: Page) -> String {
    let mut report = report.clone();
    report.must(go(page));
    let is_answer = |block| {
        if let Block::Answer(text) = block {
            Some(text)
        } else {
            None
        }
    };
    present::render(&report, Screen::TERMINAL)
        .into_iter()
        .find_map(is_answer)
        .unwrap()
}

/// The experiment in a sentence.
pub fn sentence(report: &Document) -> String {
    answer(report, Page::Runs)
}

pub fn against(baseline: Document, candidate: Document) -> Document {
    let contender = |name: &str, report| Contender {
        name: name.into(),
        document: report,
    };
    Document::comparing(vec![contender("old", baseline), contender("new", candidate)])
}

/// Of the first candidate.
pub fn comparison(report: &Document) -> Comparison<'_> {
    // An answer borrows from its overview, which a test need never free.
    let overview = Box::leak(Box::new(Overview::of(report)));
    CompareAnswer::of(report, overview).contests.remove(0).comparison
}

pub fn gate(report: &Document) -> Gate {
    judge(&comparison(report))
}
