//! nvbench's JSON. Each state of a benchmark that was not skipped is a run.

use crate::{
    import::{
        format::{Description, Form, Format, Tool},
        parts::mapping::SECONDS,
        refusal::Reading,
    },
    model::{
        Input, Kind, Metric, Outcome, Run, Stat, Tag, key, metric, privacy::key_of_heading, unit, words::snake_case,
    },
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "nvbench",
        command: "./bench --json results.json",
        reads: "The JSON, a run for each state",
    },
    tools: &[TOOL],
    forms: &[
        Form::object(&["devices", "benchmarks>0>states"], read),
        Form::Unread {
            marks: &["CPU Time | Noise", "CPU Time  | Noise", "| Batch GPU"],
            advice: "These are nvbench's printed tables, which are not read. Run it with --json results.json.",
        },
        Form::Telltales(&["\"nvbench\""]),
    ],
};

const TOOL: Tool = Tool {
    name: "nvbench",
    kind: Kind::Micro,
};

fn read(report: &Json<'_>, _: &Input) -> Reading {
    let mut runs = Vec::new();
    for benchmark in report.items_at("benchmarks") {
        for state in benchmark
            .items_at("states")
            .iter()
            .filter(|state| !state.is_true("is_skipped"))
        {
            let mut run = TOOL.run();
            run.set(key::BENCHMARK, benchmark.text_at("name").unwrap_or_default());
            describe(&mut run, state, report.items_at("devices"));
            measure(&mut run, state.items_at("summaries"));
            runs.push(run);
        }
    }
    Ok(Outcome::Read(runs))
}

fn describe(run: &mut Run, state: &Json<'_>, devices: &[Json<'_>]) {
    let id = state.number_at("device");
    if let Some(device) = devices.iter().find(|device| device.number_at("id") == id) {
        run.set(key::GPU, device.text_at("name").unwrap_or_default());
        // Two GPUs of one name are no repeats of each other.
        if devices
            .iter()
            .filter(|other| other.text_at("name") == device.text_at("name"))
            .count()
            > 1
        {
            run.set(key::DEVICE, device.text_at("id").unwrap_or_default());
        }
    }
    for axis in state.items_at("axis_values") {
        if let (Some(name), Some(value)) = (axis.text_at("name"), axis.text_at("value")) {
            // A float is written with seventeen digits.
            let value = value.parse::<f64>().map_or(value, |number| number.to_string().into());
            run.set_setting(key_of_heading(&name), &value);
        }
    }
}

fn measure(run: &mut Run, summaries: &[Json<'_>]) {
    for summary in summaries {
        let name = summary.text_at("tag").unwrap_or_default().trim().to_lowercase();
        let item = summary
            .items_at("data")
            .iter()
            .find(|item| item.text_at("name").is_some_and(|name| snake_case(&name) == "value"));
        let Some(value) = item.and_then(|item| item.number_at("value")) else {
            continue;
        };
        if let Some(tag) = tag(&name) {
            let is_time = tag.known().is_some_and(|metric| metric.unit == unit::MS);
            run.measure(tag, if is_time { value * SECONDS } else { value }, &name);
        } else if let Some(mean) = name
            .strip_suffix("stdev/relative")
            .and_then(|timer| tag(&format!("{timer}mean")))
            && let Some(time) = run.value(mean)
        {
            run.measure(
                Tag {
                    stat: Stat::Std,
                    ..mean
                },
                value * time,
                &name,
            );
        }
    }
}

fn tag(name: &str) -> Option<Tag> {
    let (group, last) = name.rsplit_once('/')?;
    let time = |metric: Metric| Some(Tag::new(metric, Stat::parse(last)?));
    match (group, last) {
        ("nv/cold/time/gpu", _) => time(metric::GPU_TIME),
        ("nv/cold/time/cpu" | "nv/cpu_only/time/cpu", _) => time(metric::WALL_TIME),
        ("nv/batch/time/gpu", _) => time(metric::BATCH_GPU_TIME),
        ("nv/cold" | "nv/cpu_only", "sample_size") => Some(Tag::avg(metric::SAMPLE_COUNT)),
        ("nv/cold/bw" | "nv/cpu_only/bw", "item_rate") => Some(Tag::avg(metric::ITEM_THROUGHPUT)),
        ("nv/cold/bw/global" | "nv/cpu_only/bw/global", "bytes_per_second") => Some(Tag::avg(metric::BYTE_THROUGHPUT)),
        _ => None,
    }
}
