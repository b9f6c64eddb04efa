//! pytest-benchmark's JSON, which has a run for each of its `benchmarks`.

use crate::{
    import::{
        format::{Description, Form, Format, Tool},
        parts::{
            mapping::{Figure, SECONDS, average, measure_all, statistics},
            settings::{Setting, set_all, setting},
        },
        refusal::Reading,
    },
    model::{Input, Kind, Outcome, Run, key, metric},
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "pytest-benchmark",
        command: "pytest --benchmark-json results.json",
        reads: "The JSON, a run for each test",
    },
    tools: &[TOOL],
    forms: &[
        Form::object(&["machine_info", "benchmarks>0>stats"], read),
        Form::Unread {
            marks: &["Name (time in "],
            advice: "This is pytest-benchmark's printed table, which is not read. Run it with --benchmark-json results.json.",
        },
        Form::Telltales(&["\"machine_info\""]),
    ],
};

const TOOL: Tool = Tool {
    name: "pytest-benchmark",
    kind: Kind::Micro,
};

const OF_THE_REPORT: &[Setting] = &[
    setting(key::CPU, "machine_info>cpu>brand_raw|machine_info>cpu>brand"),
    setting(key::COMMIT, "commit_info>id"),
    setting(key::DATE, "datetime"),
];
const FIGURES: &[Figure] = &[
    statistics("stats>{}", metric::WALL_TIME).times(SECONDS),
    average("stats>rounds", metric::SAMPLE_COUNT),
];

fn read(report: &Json<'_>, _: &Input) -> Reading {
    let tests = report.items_at("benchmarks");
    let module = |test: &Json<'_>| {
        test.text_at("fullname")
            .map(|name| name.rsplit_once("::").unwrap_or_default().0.to_owned())
    };
    let has_several_modules = tests.iter().any(|test| module(test) != module(&tests[0]));
    let mut runs = Vec::new();
    for test in tests {
        let mut run = TOOL.run();
        describe(&mut run, test);
        if has_several_modules {
            run.set(key::MODULE, module(test).unwrap_or_default());
        }
        set_all(&mut run, report, OF_THE_REPORT);
        measure_all(&mut run, test, FIGURES);
        runs.push(run);
    }
    Ok(Outcome::Read(runs))
}

/// `test_sort[quick-100]` is the benchmark `test_sort` with two parameters, unless one of them has no value to show.
fn describe(run: &mut Run, test: &Json<'_>) {
    let name = test.text_at("name").unwrap_or_default();
    let parameters = test.members_at("params");
    let is_shown = |value: &Json<'_>| value.text().is_some_and(|text| !text.starts_with("UNSERIALIZABLE"));
    if parameters.is_empty()
        || !parameters
            .iter()
            .all(|(name, value)| is_shown(value) && !crate::model::privacy::may_be_secret(name))
    {
        return run.set(key::BENCHMARK, name);
    }
    for (parameter, value) in parameters {
        run.set_setting(parameter, &value.text().unwrap_or_default());
    }
    run.set(key::BENCHMARK, name.split('[').next().unwrap_or_default());
}
