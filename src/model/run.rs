//! One measurement of one configuration.

use serde::{Deserialize, Serialize};

use super::{Detail, Dimension, Level, Notice, Profile, SetBy, Stat, Sym, Tag, keyed_enum, privacy};

keyed_enum!(Kind {
    Serving = "serving", "LLM serving";
    Triton = "triton", "Triton models";
    Batch = "batch", "Offline inference";
    Mlperf = "mlperf", "MLPerf";
    Profile = "profile", "GPU profiles";
    #[default]
    Other = "other", "Other results";
});

keyed_enum!(
    /// Ordered so that the greatest is the one that applies.
    Status {
        #[default]
        Valid = "valid", "Valid";
        /// Run to warm the system up, and not to measure it.
        Warmup = "warmup", "Warm-up";
        /// Part of the measurement is missing, so its totals are too low.
        Incomplete = "incomplete", "Incomplete";
        Invalid = "invalid", "Invalid";
        Audit = "audit", "Audit";
        Accuracy = "accuracy", "Accuracy";
        Failed = "failed", "Failed";
    }
);

impl Status {
    /// Whether the run was meant to measure, and did not.
    pub fn is_broken(self) -> bool {
        matches!(self, Self::Incomplete | Self::Invalid | Self::Failed)
    }
}

keyed_enum!(
    /// Files of one family, in one folder, may describe the same run.
    Family {
        #[default]
        Alone = "alone", "Stands alone";
        GenaiPerf = "genai-perf", "GenAI-Perf";
        Aiperf = "aiperf", "AIPerf";
        ModelAnalyzer = "model-analyzer", "Model Analyzer";
        Mlperf = "mlperf", "MLPerf";
        Nvprof = "nvprof", "nvprof";
        Nsys = "nsys", "Nsight Systems";
    }
);

keyed_enum!(
    /// Whose word counts when the files of a run differ, best first.
    Grade {
        #[default]
        Summary = "summary", "the tool's summary";
        Rounded = "rounded", "a rounded copy of the summary";
        Raw = "raw", "raw data";
    }
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RunId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub path: Sym,
    /// A run has at most one file of each format.
    pub format: Sym,
    pub family: Family,
    pub grade: Grade,
    /// A hash of the file's text.
    pub digest: u64,
}

impl Source {
    /// The formats of people's own files, in which nothing says whether a number was set or measured.
    pub const OWN_JSON: &str = "JSON";
    pub const OWN_TABLE: &str = "table";

    /// What shows that a file is loaded already. A link keeps no digest, so its files equal no others.
    pub fn identity(&self) -> Option<(Sym, u64)> {
        (self.digest != 0).then_some((self.path, self.digest))
    }

    pub fn folder(&self) -> &'static str {
        self.path.as_str().rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub tag: Tag,
    pub value: f64,
    pub unit: Sym,
    pub estimated: bool,
    /// Computed from the run's other records, and again whenever they change.
    pub derived: bool,
    /// Which of the run's sources holds the value.
    pub source: u8,
    /// Where in that file, or how the value was computed.
    pub key: Sym,
}

/// A top-level entry of a JSON file, as the ml-auto-solutions converter would write it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnKey {
    pub key: Sym,
    pub json: Sym,
    pub is_metric: bool,
}

/// A run, or the fragment of one that a single file holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub name: Sym,
    /// The name was chosen, and no longer follows the set.
    pub named: bool,
    pub kind: Kind,
    pub status: Status,
    pub sources: Vec<Source>,
    pub dimensions: Vec<Dimension>,
    /// Kept, but no dimensions for now: settings that do not vary, and what the user has dropped.
    pub spare: Vec<Dimension>,
    pub records: Vec<Record>,
    /// The result that an MLPerf scenario is judged by.
    pub result: Option<Tag>,
    pub profile: Option<Box<Profile>>,
    pub detail: Detail,
    pub notices: Vec<Notice>,
    pub own_keys: Vec<OwnKey>,
}

impl Record {
    pub fn new(tag: Tag, value: f64, key: &str) -> Self {
        let unit = tag.known().map_or_else(Sym::default, |metric| metric.unit.into());
        Self {
            tag,
            value,
            unit,
            estimated: false,
            derived: false,
            source: 0,
            key: key.into(),
        }
    }
}

impl Run {
    /// A fragment from one file. The intake fills in the source's path and digest.
    pub fn fragment(kind: Kind, format: &str, family: Family, grade: Grade) -> Self {
        Self {
            kind,
            sources: vec![Source {
                format: format.into(),
                family,
                grade,
                ..Source::default()
            }],
            ..Self::default()
        }
    }

    /// The path of the run's first file, or nothing.
    pub fn path(&self) -> &'static str {
        self.sources.first().map_or("", |source| source.path.as_str())
    }

    pub fn file_name(&self) -> Option<&'static str> {
        self.path().rsplit('/').next().filter(|name| !name.is_empty())
    }

    /// The file that holds a record, where that is known.
    pub fn file_of(&self, record: &Record) -> Option<Sym> {
        let source = self.sources.get(usize::from(record.source))?;
        (!record.derived && !record.key.is_empty()).then_some(source.path)
    }

    pub fn dimension(&self, key: &str) -> Option<Sym> {
        self.dimensions
            .iter()
            .find(|dimension| dimension.key == key)
            .map(|dimension| dimension.value)
    }

    /// As `dimension`, but quicker in a loop over many runs.
    pub fn get(&self, key: Sym) -> Option<Sym> {
        self.dimensions
            .iter()
            .find(|dimension| dimension.key == key)
            .map(|dimension| dimension.value)
    }

    pub fn values_of(&self, keys: &[Sym]) -> Vec<Option<Sym>> {
        keys.iter().map(|key| self.get(*key)).collect()
    }

    /// Sets a dimension read from a file. An empty value is no value, and a secret is never kept.
    pub fn set(&mut self, key: &str, value: impl AsRef<str>) {
        let value = value.as_ref().trim();
        if !value.is_empty() && !privacy::is_secret(key, value) {
            self.set_by(SetBy::File, key, &privacy::without_secrets(value));
        }
    }

    /// Sets one of the usual settings, in the spelling that lets runs of different tools meet.
    pub fn set_setting(&mut self, key: &str, value: &str) {
        match value.trim().parse::<f64>() {
            Ok(number) if super::dimension::is_count(key) => self.set(key, number.to_string()),
            // A model's folder names it, and the rest of its path is private.
            _ if key == "model" && privacy::is_absolute_path(value) => {
                self.set("model_path", value);
                self.set(
                    key,
                    value
                        .rsplit(['/', '\\'])
                        .find(|step| !step.is_empty())
                        .unwrap_or_default(),
                );
            }
            _ => self.set(key, value),
        }
    }

    pub fn has_metric(&self, metric: &str) -> bool {
        self.records.iter().any(|record| record.tag.metric == metric)
    }

    pub fn set_if_missing(&mut self, key: &str, value: impl AsRef<str>) {
        if self.dimension(key).is_none() {
            self.set(key, value);
        }
    }

    pub fn set_by(&mut self, set_by: SetBy, key: &str, value: &str) {
        self.put(Dimension::new(key.into(), value.into(), set_by));
    }

    pub fn put(&mut self, dimension: Dimension) {
        match self.dimensions.iter_mut().find(|old| old.key == dimension.key) {
            Some(old) => *old = dimension,
            None => self.dimensions.push(dimension),
        }
    }

    pub fn unset(&mut self, key: &str) {
        self.dimensions.retain(|dimension| dimension.key != key);
    }

    pub fn record(&self, tag: Tag) -> Option<&Record> {
        self.records.iter().find(|record| record.tag == tag)
    }

    pub fn value(&self, tag: Tag) -> Option<f64> {
        self.record(tag).map(|record| record.value)
    }

    /// Records a value that is already in its metric's unit.
    pub fn measure(&mut self, tag: Tag, value: f64, key: &str) {
        self.add(Record::new(tag, value, key));
    }

    /// Adds a record, replacing one of the same tag. A number that is not finite is left out, with a notice.
    pub fn add(&mut self, record: Record) {
        if !record.value.is_finite() {
            return self.note(
                Level::Note,
                format!("{} is {}, so it was left out.", record.tag, record.value),
            );
        }
        match self.records.iter_mut().find(|old| old.tag == record.tag) {
            Some(old) => *old = record,
            None => self.records.push(record),
        }
    }

    pub fn note(&mut self, level: Level, text: impl Into<String>) {
        self.notify(Notice::new(level, text));
    }

    /// Adds a notice once. A file that is wrong on every line gets only its first few.
    pub fn notify(&mut self, notice: Notice) {
        const MOST: usize = 20;
        if notice.level == Level::Partial {
            self.status = self.status.max(Status::Incomplete);
        }
        let room = self.notices.len() < MOST || notice.level > self.notices[self.notices.len() - 1].level;
        if room && !self.notices.iter().any(|old| old.text == notice.text) {
            self.notices.push(notice);
        }
    }

    /// Gives the run a profile, and the records that total it.
    pub fn set_profile(&mut self, profile: Profile) {
        for (metric, gpu, value) in profile.figures() {
            self.measure(Tag::new(metric, Stat::Sum).on(gpu), value, "sum of the profile's rows");
        }
        for (tag, value) in profile.step_figures() {
            self.measure(tag, value, "the profiler's steps");
        }
        self.profile = Some(Box::new(profile));
    }
}
