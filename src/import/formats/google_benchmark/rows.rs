//! From Google Benchmark's rows to runs.
//!
//! Each repetition is a run, and the rows that aggregate them are left out. Where only those were reported, their mean
//! is the run, and their deviation its spread.

use crate::{
    import::format::Tool,
    model::{Kind, Level, Map, Record, Run, Set, Stat, Status, Tag, key, metric, privacy, words::is_listed},
};

pub const TOOL: Tool = Tool {
    name: "google-benchmark",
    kind: Kind::Micro,
};

/// What is put after a name, with an underscore, in a row that is no measurement.
const AGGREGATES: &str = "mean median stddev cv BigO RMS";

pub struct Row {
    /// With its arguments, and without the name of an aggregate.
    pub name: String,
    pub aggregate: Option<String>,
    /// In a row that aggregates, how many repetitions.
    pub iterations: Option<f64>,
    /// As means, or under their own names.
    pub records: Vec<Record>,
    pub error: Option<String>,
}

impl Row {
    /// For output that marks an aggregate only by its name.
    pub fn named(name: &str) -> Self {
        let split = name
            .rsplit_once('_')
            .filter(|(_, ending)| is_listed(AGGREGATES, ending));
        Self {
            name: split.map_or(name, |(name, _)| name).into(),
            aggregate: split.map(|(_, ending)| ending.into()),
            iterations: None,
            records: Vec::new(),
            error: None,
        }
    }

    /// Adds a rate that the library knows, or a counter of the user's.
    pub fn count(&mut self, name: &str, value: f64) {
        let tag = match name {
            "items_per_second" => Tag::avg(metric::ITEM_THROUGHPUT),
            "bytes_per_second" => Tag::avg(metric::BYTE_THROUGHPUT),
            _ => Tag::parse(&privacy::without_secrets(name)),
        };
        self.records
            .push(Record::new(tag, value, &privacy::without_secrets(name)));
    }
}

/// `common` is what the runs have in common.
pub fn runs(rows: &[Row], common: &Run) -> Vec<Run> {
    let measured: Set<&str> = rows
        .iter()
        .filter(|row| row.aggregate.is_none())
        .map(|row| row.name.as_str())
        .collect();
    let deviations = rows.iter().filter(|row| row.aggregate.as_deref() == Some("stddev"));
    let repeated: Set<&str> = deviations.map(|row| row.name.as_str()).collect();
    let mut runs = Vec::new();
    let mut means: Map<&str, usize> = Map::default();
    for row in rows {
        let name = row.name.as_str();
        match row.aggregate.as_deref() {
            None => runs.push(run(name, row, Tag::avg(metric::ITERATION_COUNT), common)),
            // Aggregates come with a deviation, so this benchmark is merely called so.
            Some(ending @ ("mean" | "median")) if !repeated.contains(name) && !measured.contains(name) => {
                runs.push(run(
                    &format!("{name}_{ending}"),
                    row,
                    Tag::avg(metric::ITERATION_COUNT),
                    common,
                ));
            }
            Some(_) if measured.contains(name) => {}
            Some("mean") => {
                means.insert(name, runs.len());
                runs.push(run(name, row, Tag::avg(metric::SAMPLE_COUNT), common));
            }
            Some(other) => {
                if let (Some(at), Some(stat)) = (means.get(name), Stat::parse(other)) {
                    add_statistic(&mut runs[*at], row, stat);
                }
            }
        }
    }
    runs
}

/// `counted` is the tag of the row's iterations.
fn run(name: &str, row: &Row, counted: Tag, common: &Run) -> Run {
    let mut run = common.clone();
    describe(&mut run, name);
    if let Some(error) = &row.error {
        run.status = Status::Failed;
        run.note(Level::Warning, format!("{name}: {error}"));
        return run;
    }
    row.records.iter().for_each(|record| run.add(*record));
    if let Some(count) = row.iterations {
        run.measure(counted, count, "iterations");
    }
    run
}

fn add_statistic(run: &mut Run, row: &Row, stat: Stat) {
    for record in row.records.iter().filter(|record| record.tag.known().is_some()) {
        run.add(Record {
            tag: Tag { stat, ..record.tag },
            ..*record
        });
    }
}

/// Splits `BM_copy/float/1024/threads:2/real_time` into a benchmark, arguments and settings.
fn describe(run: &mut Run, name: &str) {
    let mut parts = name.split('/');
    let mut benchmark = parts.next().unwrap_or_default().to_owned();
    let mut arguments = 0;
    for part in parts {
        match part.split_once(':').filter(|(_, value)| !value.contains(':')) {
            Some(("repeats", _)) => {}
            Some((setting, value)) if run.dimension(setting).is_none() => run.set_setting(setting, value),
            _ if is_listed("real_time manual_time process_time", part) => run.set(key::TIMER, part),
            _ if part.parse::<f64>().is_ok() => {
                arguments += 1;
                run.set(
                    if arguments == 1 {
                        "argument".into()
                    } else {
                        format!("argument_{arguments}")
                    },
                    part,
                );
            }
            _ => benchmark.extend(["/", part]),
        }
    }
    run.set(key::BENCHMARK, benchmark);
}
