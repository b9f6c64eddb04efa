//! A row of perf_analyzer's CSV.

use crate::{
    import::{
        format::Tool,
        parts::{
            mapping::{MICROSECONDS, Mapping, average, own_figure, statistics},
            settings::setting,
        },
    },
    model::{Input, Kind, Metric, Run, Stat, Tag, key, metric, privacy::key_of_heading},
    source::json::{Json, Lookup},
};

pub const ROW: Mapping = Mapping {
    tool: Tool {
        name: "perf_analyzer",
        kind: Kind::Triton,
    },
    dimensions: &[
        setting(key::CONCURRENCY, "Concurrency"),
        setting(key::REQUEST_RATE, "Request Rate"),
    ],
    figures: &[
        average("Inferences/Second", metric::REQUEST_THROUGHPUT),
        own_figure("Response Throughput", "response_throughput"),
        statistics("{} latency", metric::REQUEST_LATENCY).times(MICROSECONDS),
        average("Client Send", metric::CLIENT_SEND_TIME).times(MICROSECONDS),
        average("Network+Server Send/Recv", metric::NETWORK_TIME).times(MICROSECONDS),
        average("Server Queue", metric::SERVER_QUEUE_TIME).times(MICROSECONDS),
        average("Server Compute Input", metric::SERVER_INPUT_TIME).times(MICROSECONDS),
        average("Server Compute Infer|Server Compute", metric::SERVER_COMPUTE_TIME).times(MICROSECONDS),
        average("Server Compute Output", metric::SERVER_OUTPUT_TIME).times(MICROSECONDS),
        average("Client Recv", metric::CLIENT_RECEIVE_TIME).times(MICROSECONDS),
    ],
    settings: &[],
    then: complete,
};

/// A column whose cells list `UUID:value;` for each GPU.
struct GpuColumn {
    heading: &'static str,
    metric: Metric,
    stat: Stat,
    factor: f64,
}

const GPU_COLUMNS: [GpuColumn; 4] = [
    GpuColumn {
        heading: "Avg GPU Utilization",
        metric: metric::GPU_UTILIZATION,
        stat: Stat::Avg,
        factor: 100.0,
    },
    GpuColumn {
        heading: "Avg GPU Power Usage",
        metric: metric::GPU_POWER_USAGE,
        stat: Stat::Avg,
        factor: 1.0,
    },
    GpuColumn {
        heading: "Max GPU Memory Usage",
        metric: metric::GPU_MEMORY_USED,
        stat: Stat::Max,
        factor: 1.0,
    },
    GpuColumn {
        heading: "Total GPU Memory",
        metric: metric::TOTAL_GPU_MEMORY,
        stat: Stat::Avg,
        factor: 1.0,
    },
];

fn complete(row: &Json<'_>, _: &Input, run: &mut Run) {
    // People add columns of their own. Behind the load, a number may also be a figure that we do not read.
    let is_load =
        |heading: &str| heading.eq_ignore_ascii_case("Concurrency") || heading.eq_ignore_ascii_case("Request Rate");
    let mut is_in_front = true;
    for (heading, value) in row.members() {
        is_in_front &= !is_load(heading);
        let is_the_tools = ROW.reads(heading)
            || GPU_COLUMNS
                .iter()
                .any(|column| column.heading.eq_ignore_ascii_case(heading));
        if !is_the_tools && (is_in_front || value.number().is_none()) {
            run.set_setting(key_of_heading(heading), &value.text().unwrap_or_default());
        }
    }
    for column in &GPU_COLUMNS {
        column.measure(&row.text_at(column.heading).unwrap_or_default(), run);
    }
}

impl GpuColumn {
    /// GPUs are numbered in the order of their UUIDs.
    fn measure(&self, cell: &str, run: &mut Run) {
        let mut readings: Vec<(&str, &str)> = cell.split(';').filter_map(|reading| reading.split_once(':')).collect();
        readings.sort_unstable();
        let values = readings.iter().filter_map(|(_uuid, value)| value.parse::<f64>().ok());
        for (gpu, value) in (0..=u16::MAX).zip(values) {
            run.measure(
                Tag::new(self.metric, self.stat).on(Some(gpu)),
                value * self.factor,
                self.heading,
            );
        }
    }
}
