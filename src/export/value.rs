//! One value of an exported row, in JSON and in CSV.

use serde::{Serialize, Serializer};

use crate::{draw::csv, model::Counter};

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64),
    Count(u64),
    #[serde(serialize_with = "by_name")]
    Counters(&'a [Counter]),
    Missing,
}

impl Value<'_> {
    pub fn number(number: Option<f64>) -> Self {
        number
            .filter(|number| number.is_finite())
            .map_or(Self::Missing, Self::Number)
    }

    pub fn flag(is_so: bool) -> Self {
        Self::Text(if is_so { "true" } else { "false" })
    }

    pub fn for_csv(self) -> String {
        match self {
            Self::Text(text) => csv::text(text),
            Self::Number(number) => number.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Counters([]) | Self::Missing => String::new(),
            Self::Counters(_) => serde_json::to_string(&self).unwrap_or_default(),
        }
    }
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
