//! Runs, records or activities as JSON Lines or CSV.

use std::io::{self, Write};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::{
    analysis,
    model::{Activity, Counter, Group, Profile, Run, Sym, Tag, key, keyed_enum},
    report::Report,
};

keyed_enum!(Rows {
    #[default]
    Runs = "runs", "Runs";
    Records = "records", "Records";
    Activities = "activities", "Kernels and calls";
});

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Value<'a> {
    Text(&'a str),
    Number(f64),
    Count(u64),
    #[serde(serialize_with = "by_name")]
    Counters(&'a [Counter]),
    Missing,
}

/// Counters as one object, since each profile has its own: `{"Achieved Occupancy (%)": 73.25}`.
fn by_name<S: Serializer>(counters: &[Counter], serializer: S) -> Result<S::Ok, S::Error> {
    let member = |counter: &Counter| match counter.unit.as_str() {
        "" => (counter.name.to_string(), counter.value),
        unit => (format!("{} ({unit})", counter.name), counter.value),
    };
    serializer.collect_map(counters.iter().map(member))
}

/// Pairs that serialise as an object.
pub struct Object<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// A run as `{"dimensions": …, "metrics": …}`.
#[derive(Serialize)]
pub struct Line<D, M> {
    dimensions: D,
    metrics: M,
}

pub fn line(run: &Run) -> impl Serialize {
    let dimensions = run
        .dimensions
        .iter()
        .filter(|dimension| dimension.key != "status")
        .map(|dimension| (dimension.key.as_str(), dimension.value.as_str()));
    // A file's own `status`, such as "ok", is kept where the run is valid.
    let status = run
        .dimension(key::STATUS)
        .filter(|_| run.status == Default::default())
        .map_or(run.status.key(), Sym::as_str);
    Line {
        dimensions: Object(dimensions.chain([("status", status)])),
        metrics: Object(run.records.iter().map(|record| (record.tag, record.value))),
    }
}

pub fn jsonl(report: &Report, rows: Rows, out: &mut impl Write) -> io::Result<()> {
    for run in report.runs() {
        if rows == Rows::Runs {
            serde_json::to_writer(&mut *out, &line(run))?;
            out.write_all(b"\n")?;
        }
        for cells in long_rows(run, rows) {
            serde_json::to_writer(&mut *out, &Object(header(rows).iter().zip(&cells)))?;
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}

/// Each JSON file's object under its own keys. Returns notices of what was left out.
pub fn source_keys(report: &Report, out: &mut impl Write) -> io::Result<Vec<String>> {
    let (mut notices, mut without) = (Vec::new(), 0);
    for run in report.runs() {
        if run.own_keys.is_empty() {
            without += 1;
            continue;
        }
        let members = |is_metric: bool| {
            let kept = run
                .own_keys
                .iter()
                .filter(|own| own.is_metric == is_metric && !own.json.is_empty());
            kept.map(|own| format!("{}:{}", serde_json::to_string(&own.key).unwrap_or_default(), own.json))
                .join(",")
        };
        writeln!(
            out,
            r#"{{"dimensions":{{{}}},"metrics":{{{}}}}}"#,
            members(false),
            members(true)
        )?;
        notices.extend(
            run.own_keys
                .iter()
                .filter(|own| own.json.is_empty())
                .map(|own| format!("{}: {} is not finite, so it was left out.", run.name, own.key)),
        );
    }
    notices.extend((without > 0).then(|| {
        format!(
            "Left out for having no metadata.json or plain JSON object: {}.",
            crate::present::format::count(without, "run")
        )
    }));
    Ok(notices)
}

pub fn csv(report: &Report, rows: Rows, out: &mut impl Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut write = |cells: &mut dyn Iterator<Item = Value<'_>>| writer.write_record(cells.map(csv_cell));
    let runs = report.runs().iter().collect_vec();
    if rows != Rows::Runs {
        write(&mut header(rows).iter().copied().map(Value::Text))?;
        runs.iter()
            .flat_map(|run| long_rows(run, rows))
            .try_for_each(|cells| write(&mut cells.into_iter()))?;
        return writer.flush();
    }
    let (keys, tags) = (
        report.experiment().keys().filter(|key| *key != "status").collect_vec(),
        analysis::tags(&runs).into_keys().collect_vec(),
    );
    let names = keys
        .iter()
        .copied()
        .chain(["status".into()])
        .chain(tags.iter().copied().map(Sym::from))
        .map(Sym::as_str);
    write(&mut ["run_name"].into_iter().chain(names).map(Value::Text))?;
    for run in runs {
        let dimensions = keys.iter().map(|key| run.get(*key).unwrap_or_default().as_str());
        let texts = [run.name.as_str()]
            .into_iter()
            .chain(dimensions)
            .chain([run.status.key()])
            .map(Value::Text);
        write(
            &mut texts.chain(
                tags.iter()
                    .map(|tag: &Tag| run.value(*tag).map_or(Value::Missing, Value::Number)),
            ),
        )?;
    }
    writer.flush()
}

/// A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
fn csv_cell(value: Value<'_>) -> String {
    let is_risky = |text: &str| {
        text.trim_start_matches(' ')
            .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'])
            && text.parse::<f64>().is_err()
    };
    match value {
        Value::Text(text) if is_risky(text) => format!("'{}", crate::present::format::printable(text)),
        Value::Text(text) => crate::present::format::printable(text),
        Value::Number(number) => number.to_string(),
        Value::Count(count) => count.to_string(),
        Value::Counters([]) | Value::Missing => String::new(),
        Value::Counters(_) => serde_json::to_string(&value).unwrap_or_default(),
    }
}

fn header(rows: Rows) -> &'static [&'static str] {
    match rows {
        Rows::Runs | Rows::Records => &[
            "run",
            "status",
            "tag",
            "value",
            "unit",
            "direction",
            "estimated",
            "file",
            "key",
        ],
        Rows::Activities => &[
            "run",
            "type",
            "time_percent",
            "time_ms",
            "calls",
            "avg_ms",
            "min_ms",
            "max_ms",
            "name",
            "category",
            "gpu",
            "bytes",
            "is_total",
            "counters",
        ],
    }
}

fn long_rows(run: &Run, rows: Rows) -> Vec<Vec<Value<'_>>> {
    let record = |record: &crate::model::Record| {
        let file = run.file_of(record).unwrap_or_default().as_str();
        let [name, status, tag] =
            [run.name.as_str(), run.status.key(), Sym::from(record.tag).as_str()].map(Value::Text);
        let rest = [
            record.unit.as_str(),
            record.tag.direction().key(),
            if record.estimated { "true" } else { "false" },
            file,
            record.key.as_str(),
        ];
        [name, status, tag, Value::Number(record.value)]
            .into_iter()
            .chain(rest.map(Value::Text))
            .collect()
    };
    match (rows, &run.profile) {
        (Rows::Records, _) => run.records.iter().map(record).collect(),
        (Rows::Activities, Some(profile)) => activities(run.name, profile),
        _ => Vec::new(),
    }
}

fn activities(run: Sym, profile: &Profile) -> Vec<Vec<Value<'_>>> {
    let wholes = Group::ALL
        .iter()
        .map(|group| profile.total(*group, |_| true).and_then(|total| total.time))
        .collect_vec();
    let row = |activity: &Activity, is_total: bool| {
        let number = |value: Option<f64>| {
            value
                .filter(|value| value.is_finite())
                .map_or(Value::Missing, Value::Number)
        };
        let ms = |time: Option<u64>| number(time.map(|time| time as f64 / 1e6));
        let share = activity
            .total
            .zip(wholes[activity.group as usize])
            .map(|(time, whole)| 100.0 * time as f64 / whole as f64);
        vec![
            Value::Text(run.as_str()),
            Value::Text(activity.group.key()),
            number(share),
            ms(activity.total),
            Value::Count(activity.calls),
            number(activity.mean().filter(|_| !is_total).map(|mean| mean / 1e6)),
            ms(activity.min),
            ms(activity.max),
            Value::Text(activity.name.as_str()),
            Value::Text(if activity.group == Group::Gpu && !is_total {
                activity.category.key()
            } else {
                ""
            }),
            activity.gpu.map_or(Value::Missing, |gpu| Value::Count(gpu.into())),
            activity.bytes.map_or(Value::Missing, Value::Count),
            Value::Text(if is_total { "true" } else { "false" }),
        ]
    };
    let mut rows = Vec::new();
    for activity in &profile.activities {
        let mut cells = row(activity, false);
        cells.push(Value::Counters(&activity.counters));
        rows.push(cells);
    }
    for total in profile.summary_rows() {
        let mut cells = row(&total, true);
        cells.push(Value::Counters(&[]));
        rows.push(cells);
    }
    rows
}
