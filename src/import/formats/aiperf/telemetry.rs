//! AIPerf's `gpu_telemetry_export.jsonl`: a line per GPU and sample.

use crate::{
    import::{
        format::Gatherer,
        parts::{
            artifacts::AIPERF,
            gpus::Gpus,
            readings::{self, Series},
            statistics,
        },
    },
    model::{Family, Grade, Input, Map, Run, Sym, key, unit},
    source::json::{Json, Lookup},
};

pub fn start(_: &Input) -> Box<dyn Gatherer> {
    let run = AIPERF.fragment("AIPerf GPU telemetry", Family::Aiperf, Grade::Raw);
    Box::new(Samples {
        run,
        gpus: Gpus::default(),
        columns: Map::default(),
    })
}

struct Samples {
    run: Run,
    gpus: Gpus,
    /// By the file's name for a metric, and the GPU. A metric that we do not know has none.
    columns: Map<(Sym, u16), Option<Column>>,
}

struct Column {
    series: Series,
    /// The file has bare numbers in the units that AIPerf displays: gigabytes and megajoules.
    factor: f64,
}

impl Column {
    fn of(name: &str, gpu: u16) -> Option<Self> {
        let metric = statistics::known_metric(name)?;
        let factor = match metric.unit {
            unit::BYTES => 1e9,
            "J" => 1e6,
            _ => 1.0,
        };
        Some(Self {
            series: Series::new(metric, gpu, &format!("telemetry_data.{name}")),
            factor,
        })
    }
}

impl Gatherer for Samples {
    fn add(&mut self, sample: &Json<'_>) {
        let gpu = self.gpus.number(sample);
        let time = sample.integer_at("timestamp_ns");
        self.run
            .set_if_missing(key::GPU, sample.text_at("gpu_model_name").unwrap_or_default());
        for (name, value) in sample.members_at("telemetry_data") {
            let column = self
                .columns
                .entry((Sym::new(name), gpu))
                .or_insert_with(|| Column::of(name, gpu));
            if let (Some(column), Some(value)) = (column, value.number()) {
                column.series.push(time, value * column.factor);
            }
        }
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        readings::describe(
            &mut self.run,
            self.columns
                .into_values()
                .flatten()
                .map(|column| column.series)
                .collect(),
        );
        statistics::settle(&mut self.run);
        vec![self.run]
    }
}
