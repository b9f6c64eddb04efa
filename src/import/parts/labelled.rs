//! Printed lines of the form `Label (unit): value`.

use crate::{
    model::{Metric, Record, Run, Stat, Tag, unit::split_heading},
    source::number,
};

/// A label, and the record that its number becomes.
#[derive(Clone, Copy)]
pub struct Label {
    text: &'static str,
    metric: Metric,
    stat: Stat,
}

pub const fn label(text: &'static str, metric: Metric) -> Label {
    Label {
        text,
        metric,
        stat: Stat::Avg,
    }
}

impl Label {
    pub const fn of(self, stat: Stat) -> Self {
        Self { stat, ..self }
    }
}

pub struct Labelled<'a> {
    pub label: &'a str,
    /// From the label, or nothing.
    pub unit: &'a str,
    /// All that follows the colon.
    pub value: &'a str,
}

impl<'a> Labelled<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let (heading, value) = line.split_once(':')?;
        let (label, unit) = split_heading(heading);
        Some(Self {
            label,
            unit: unit.unwrap_or_default(),
            value: value.trim(),
        })
    }

    pub fn is(&self, label: &str) -> bool {
        self.label.eq_ignore_ascii_case(label)
    }

    /// A unit or a remark may follow it.
    pub fn first_word(&self) -> &'a str {
        self.value
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .trim_matches('*')
    }

    /// `None` for a placeholder such as `xx.xx`.
    pub fn number(&self) -> Option<f64> {
        number::printed(self.first_word())
    }

    /// The tag that a list of labels gives this line.
    pub fn tag(&self, labels: &[Label]) -> Option<Tag> {
        labels
            .iter()
            .find(|known| self.is(known.text))
            .map(|known| Tag::new(known.metric, known.stat))
    }

    /// Records its number, if it has one. The unit is in the label, or after the number.
    pub fn measure(&self, run: &mut Run, tag: Tag) {
        let after_number = self.value.split_whitespace().nth(1).unwrap_or_default();
        let unit = if self.unit.is_empty() { after_number } else { self.unit };
        let is_a_count = tag
            .known()
            .is_none_or(|metric| metric.unit.is_empty() || metric.unit == "tokens");
        if let Some(value) = self.number() {
            run.add(Record::converted(
                tag,
                value,
                if is_a_count { "" } else { unit },
                self.label,
            ));
        }
    }
}
