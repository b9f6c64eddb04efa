//! AIPerf's `gpu_telemetry_export.jsonl`: a line per GPU and sample.

use super::{serving_run, statistics};
use crate::{
    import::registry::Gatherer,
    model::{Family, Grade, Input, Map, Outcome, Run, Sym, Tag, Telemetry, unit},
    source::json::{Json, Lookup},
    stats,
};

const CHARTED: &[&str] = &["gpu_power_usage", "gpu_utilization", "gpu_memory_used"];
const MOST_POINTS: usize = 600;

/// Numbers GPUs so that one UUID is one GPU, even under two endpoints, and two hosts' GPU 0 are two.
#[derive(Default)]
pub struct Gpus(Map<String, u16>);

impl Gpus {
    /// Also says whether the GPU is new.
    pub fn number(&mut self, gpu: &Json<'_>) -> (u16, bool) {
        let index = gpu.number_at("gpu_index").unwrap_or(0.0) as u16;
        let identity = format!("{} {index}", gpu.text_at("gpu_uuid|GPU UUID").unwrap_or_default());
        if let Some(known) = self.0.get(&identity) {
            return (*known, false);
        }
        let highest = self.0.values().max().copied().unwrap_or(0);
        let number = if self.0.values().any(|taken| *taken == index) {
            highest.saturating_add(1)
        } else {
            index
        };
        self.0.insert(identity, number);
        (number, true)
    }
}

pub fn start(_: &Input) -> Box<dyn Gatherer> {
    Box::new(Samples {
        run: serving_run(Family::Aiperf, "AIPerf GPU telemetry", Grade::Raw),
        ..Samples::default()
    })
}

#[derive(Default)]
struct Samples {
    run: Run,
    gpus: Gpus,
    /// Nanoseconds since 1970 and the value, by the file's name for the metric and the GPU.
    series: Map<(Sym, u16), Vec<(i64, f64)>>,
}

impl Gatherer for Samples {
    fn add(&mut self, sample: &Json<'_>) {
        let ((gpu, _), time) = (self.gpus.number(sample), sample.integer_at("timestamp_ns").unwrap_or(0));
        self.run
            .set_if_missing("gpu", sample.text_at("gpu_model_name").unwrap_or_default());
        for (name, value) in sample.members_at("telemetry_data") {
            self.series.entry((Sym::new(name), gpu)).or_default().extend(
                value
                    .number()
                    .filter(|value| value.is_finite())
                    .map(|value| (time, value)),
            );
        }
    }

    fn finish(mut self: Box<Self>) -> Outcome {
        let origin = self.series.values().flatten().map(|sample| sample.0).min().unwrap_or(0);
        for ((name, gpu), mut samples) in self.series {
            let tag = Tag::avg(&statistics::metric_name(&name)).on(Some(gpu));
            // The file has bare numbers in the units that AIPerf displays.
            let factor = match tag.known().map(|metric| metric.unit) {
                Some(unit::BYTES) => 1e9,
                Some("J") => 1e6,
                Some(_) => 1.0,
                None => continue,
            };
            for (stat, value) in
                stats::summarise(&stats::sorted(samples.iter().map(|sample| sample.1 * factor).collect()))
            {
                self.run
                    .measure(Tag { stat, ..tag }, value, &format!("telemetry_data.{name}"));
            }
            if CHARTED.contains(&tag.metric.as_str()) && !samples.is_empty() {
                samples.sort_by_cached_key(|sample| sample.0);
                let mean = |chunk: &[(i64, f64)]| chunk.iter().map(|sample| sample.1).sum::<f64>() / chunk.len() as f64;
                let points = samples
                    .chunks(samples.len().div_ceil(MOST_POINTS))
                    .map(|chunk| (chunk[0].0.abs_diff(origin) as f64 / 1e6, mean(chunk) * factor));
                self.run.detail.telemetry.push(Telemetry {
                    metric: tag.metric,
                    gpu,
                    points: points.filter(|point| point.1.is_finite()).collect(),
                });
            }
        }
        statistics::settle(&mut self.run);
        Outcome::Read(vec![self.run])
    }
}
