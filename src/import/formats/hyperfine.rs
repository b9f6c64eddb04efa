//! hyperfine's JSON and CSV. Each command is a run.

use crate::{
    import::{
        format::{Description, Form, Format, Tool},
        parts::{
            mapping::{Mapping, SECONDS, statistics},
            settings::setting,
        },
    },
    model::{Input, Kind, Run, Status, Tag, key, metric},
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "hyperfine",
        command: "hyperfine --export-json results.json ./a ./b",
        reads: "The JSON or CSV, a run for each command",
    },
    tools: &[COMMAND.tool],
    forms: &[
        Form::object(&["results>0>command", "results>0>mean"], |report, input| {
            COMMAND.read_each(report.items_at("results"), input)
        }),
        Form::object(&["command", "mean", "user", "system"], |row, input| {
            COMMAND.read(row, input)
        }),
        Form::Unread {
            marks: &["Time (mean ± σ)"],
            advice: "This is hyperfine's printed summary, which is not read. Run it with --export-json results.json.",
        },
    ],
};

const COMMAND: Mapping = Mapping {
    tool: Tool {
        name: "hyperfine",
        kind: Kind::Micro,
    },
    dimensions: &[setting(key::COMMAND, "command")],
    figures: &[statistics("{}", metric::WALL_TIME).times(SECONDS)],
    settings: &[],
    then: complete,
};

fn complete(result: &Json<'_>, _: &Input, run: &mut Run) {
    if let (Some(user), Some(system)) = (result.number_at("user"), result.number_at("system")) {
        run.measure(Tag::avg(metric::CPU_TIME), (user + system) * SECONDS, "user + system");
    }
    if let times @ [_, ..] = result.items_at("times") {
        run.measure(Tag::avg(metric::SAMPLE_COUNT), times.len() as f64, "times");
    }
    for (name, value) in result.members_at("parameters") {
        run.set_setting(name, &value.text().unwrap_or_default());
    }
    for (heading, value) in result.members() {
        if let Some(name) = heading.strip_prefix("parameter_") {
            run.set_setting(name, &value.text().unwrap_or_default());
        }
    }
    // A command that a signal ended has no code.
    if result
        .items_at("exit_codes")
        .iter()
        .any(|code| code.number() != Some(0.0))
    {
        run.status = Status::Failed;
    }
}
