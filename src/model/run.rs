//! One measurement of one configuration.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    detail::Detail,
    dimension::{self, Dimension, SetBy},
    key,
    keyed::keyed_enum,
    notice::{Level, Notice},
    privacy::{self, Wording},
    profile::Profile,
    record::{OwnKey, Record},
    source::{Family, Grade, Source},
    sym::Sym,
    tag::Tag,
};

keyed_enum!(Kind {
    Serving = "serving", "LLM serving";
    Triton = "triton", "Triton models";
    Batch = "batch", "Offline inference";
    Mlperf = "mlperf", "MLPerf";
    Collective = "collective", "Collectives";
    Micro = "micro", "Microbenchmarks";
    Profile = "profile", "GPU profiles";
    #[default]
    Other = "other", "Other results";
    Telemetry = "telemetry", "GPU telemetry";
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RunId(pub u32);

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
    /// Shared by the copies of a run, which Undo keeps.
    pub profile: Option<Arc<Profile>>,
    pub detail: Detail,
    pub notices: Vec<Notice>,
    pub own_keys: Vec<OwnKey>,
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

    pub fn dimension(&self, key: impl AsRef<str>) -> Option<Sym> {
        let key = key.as_ref();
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

    /// Whether a dimension has this value.
    pub fn is(&self, key: impl AsRef<str>, value: &str) -> bool {
        self.dimension(key).is_some_and(|own| own == value)
    }

    /// Sets a dimension read from a file. An empty value is no value, and a secret is never kept.
    pub fn set(&mut self, key: impl AsRef<str>, value: impl AsRef<str>) {
        let key = key.as_ref();
        let value = value.as_ref().trim();
        if !value.is_empty() && !privacy::is_secret(key, value) {
            self.set_by(
                SetBy::File,
                &privacy::without_secrets(key),
                &privacy::without_secrets(value),
            );
        }
    }

    /// Sets a setting, in the spelling that lets runs of different tools meet.
    pub fn set_setting(&mut self, name: impl AsRef<str>, value: &str) {
        let name = name.as_ref();
        if name == key::MODEL && value.contains(['/', '\\']) && !privacy::locate(value, Wording::Model).is_empty() {
            self.set_model_by_path(value);
        } else {
            self.set(name, dimension::usual_spelling(name, value.trim()));
        }
    }

    /// A model's folder names it, unless that is someone's home or a host. The rest of its path is private.
    fn set_model_by_path(&mut self, path: &str) {
        let mut steps = path.rsplit(['/', '\\']).filter(|step| !step.is_empty());
        let name = steps.next().unwrap_or_default();
        let parent = steps.next().unwrap_or_default();
        let is_a_home = name.starts_with('~') || privacy::is_folder_of_homes(parent);
        let is_a_host =
            parent.len() > "C:".len() && parent.ends_with(':') || parent.is_empty() && path.starts_with(r"\\");
        self.set(key::MODEL_PATH, path);
        self.set(key::MODEL, if is_a_home || is_a_host { path } else { name });
    }

    pub fn has_metric(&self, metric: impl Into<Sym>) -> bool {
        let metric = metric.into();
        self.records.iter().any(|record| record.tag.metric == metric)
    }

    pub fn set_if_missing(&mut self, key: impl AsRef<str>, value: impl AsRef<str>) {
        if self.dimension(&key).is_none() {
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

    pub fn unset(&mut self, key: impl AsRef<str>) {
        self.dimensions.retain(|dimension| dimension.key != key.as_ref());
    }

    pub fn record(&self, tag: Tag) -> Option<&Record> {
        self.records.iter().find(|record| record.tag == tag)
    }

    /// Whether the two have the same tags, in the same order.
    pub fn has_tags_of(&self, other: &Self) -> bool {
        self.records.len() == other.records.len()
            && self.records.iter().zip(&other.records).all(|(a, b)| a.tag == b.tag)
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
    pub fn notify(&mut self, mut notice: Notice) {
        const MOST: usize = 20;
        if notice.level == Level::Partial {
            self.status = self.status.max(Status::Incomplete);
        }
        let is_graver = self.notices.last().is_none_or(|last| notice.level > last.level);
        if self.notices.len() >= MOST && !is_graver {
            return;
        }
        notice.text = privacy::without_secrets(&notice.text).into();
        if self.notices.iter().all(|old| old.text != notice.text) {
            self.notices.push(notice);
        }
    }

    /// Gives the run a profile, and the records that total it.
    pub fn set_profile(&mut self, profile: Profile) {
        let others = std::mem::take(&mut self.records);
        for record in profile.records().into_iter().chain(others) {
            self.add(record);
        }
        self.profile = Some(Arc::new(profile));
    }

    /// Whether one of the run's files is its tool's printed output.
    pub fn was_printed(&self) -> bool {
        self.sources.iter().any(|source| source.grade == Grade::Printed)
    }
}
