//! One row of a profile: all calls of one kernel, copy, function or range.

use serde::{Deserialize, Serialize};

use super::{category::Category, keyed::keyed_enum, sym::Sym};

keyed_enum!(Group {
    #[default]
    Gpu = "gpu", "GPU activities";
    Api = "api", "API calls";
    Range = "range", "NVTX ranges and annotations";
    Operator = "operator", "PyTorch operators";
    Directive = "directive", "OpenACC and OpenMP";
    UnifiedMemory = "unified_memory", "Unified memory";
    Os = "os", "OS calls";
    /// Kernels that were replayed to collect counters, and not timed.
    Replayed = "replayed", "Kernels with counters";
});

/// All calls of one name. Times are in nanoseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub group: Group,
    pub category: Category,
    pub name: Sym,
    pub gpu: Option<u16>,
    pub calls: u64,
    pub total: Option<u64>,
    pub min: Option<u64>,
    pub max: Option<u64>,
    pub std: Option<u64>,
    pub bytes: Option<u64>,
    /// The shape of the longest launch.
    pub launch: Option<Launch>,
    /// The mean time from the launching call to the start on the GPU.
    pub delay: Option<u64>,
    pub attributed: Option<Attributed>,
    pub counters: Vec<Counter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub registers: Option<u32>,
    pub shared_bytes: Option<u32>,
}

/// GPU time launched inside a range or an operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributed {
    pub total: u64,
    /// Without what the ranges inside it launched.
    pub own: u64,
}

/// A hardware metric of a kernel, averaged over its launches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub name: Sym,
    pub unit: Sym,
    pub value: f64,
}

impl Activity {
    pub fn new(group: Group, name: &str) -> Self {
        let category = if matches!(group, Group::Gpu | Group::Replayed) {
            Category::of(name)
        } else {
            Category::Other
        };
        Self {
            group,
            category,
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn mean(&self) -> Option<f64> {
        self.total
            .filter(|_| self.calls > 0)
            .map(|total| total as f64 / self.calls as f64)
    }

    /// In bytes a second.
    pub fn bandwidth(&self) -> Option<f64> {
        Some(self.bytes? as f64 / self.total? as f64 * 1e9).filter(|rate| rate.is_finite())
    }

    /// Takes in the calls of another row. What cannot be added up is dropped where the rows differ.
    pub fn absorb(&mut self, other: &Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.total = Self::sum(self.total, other.total);
        self.bytes = Self::sum(self.bytes, other.bytes);
        self.min = self.min.into_iter().chain(other.min).min();
        self.max = self.max.max(other.max);
        self.gpu = self.gpu.filter(|_| self.gpu == other.gpu);
        self.launch = self.launch.filter(|_| self.launch == other.launch);
        self.std = None;
        self.delay = None;
        self.counters.clear();
    }

    /// Takes from another view of the same calls the figures that this one lacks.
    pub fn complete_with(&mut self, other: &Self) {
        self.total = self.total.or(other.total);
        self.min = self.min.or(other.min);
        self.max = self.max.or(other.max);
        self.std = self.std.or(other.std);
        self.bytes = self.bytes.or(other.bytes);
        self.launch = self.launch.or(other.launch);
    }

    /// The sum of two amounts, of which either may be unknown. It is unknown only if both are.
    pub fn sum(a: Option<u64>, b: Option<u64>) -> Option<u64> {
        a.into_iter().chain(b).reduce(u64::saturating_add)
    }
}
