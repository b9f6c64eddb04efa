//! What a measurement is: runs, their records and activities, and the catalogue of metrics.
//!
//! These types derive serde only to travel from a worker to the page. What users store has types of its own.

pub mod catalogue;
mod category;
mod detail;
pub mod dimension;
mod entry;
pub mod kernel_name;
pub mod memo;
mod notice;
pub mod privacy;
mod profile;
mod run;
mod sym;
mod tag;
pub mod unit;

pub use catalogue::Direction;
pub use category::Category;
pub use detail::{Detail, Histogram, Request, Requests, Telemetry};
pub use dimension::{Dimension, Role, SetBy};
#[cfg(feature = "show")]
pub use entry::compare_paths;
pub use entry::{Entry, Input, MAX_RUNS, Outcome, Tier};
pub use notice::{Level, Notice};
pub use profile::{Activity, Attributed, Counter, GpuUse, Group, Launch, Profile, STEP_ROW, TIMELINE_BINS, Total};
pub use run::{Family, Grade, Kind, OwnKey, Record, Run, RunId, Source, Status};
pub use sym::Sym;
pub use tag::{Stat, Tag};

/// A map that keeps insertion order, so that results never depend on a hash.
pub type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
pub type Set<K> = indexmap::IndexSet<K, foldhash::fast::RandomState>;

/// Copies the entries of `other` whose keys `own` lacks.
pub fn add_missing<T: Copy>(own: &mut Map<Sym, T>, other: &Map<Sym, T>) {
    for (key, value) in other {
        own.entry(*key).or_insert(*value);
    }
}

/// An enum that [`keyed_enum`] declared.
pub trait Keyed: Copy + Default + PartialEq {
    fn key(self) -> &'static str;
    fn from_key(key: &str) -> Option<Self>;
}

/// Declares an enum whose variants each have a key, which files and links store, and a label, which people read.
macro_rules! keyed_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $key:literal, $label:literal;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$doc])* $variant,)+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key,)+ }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)+ }
            }

            pub fn from_key(key: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.key().eq_ignore_ascii_case(key))
            }
        }

        impl $crate::model::Keyed for $name {
            fn key(self) -> &'static str {
                Self::key(self)
            }

            fn from_key(key: &str) -> Option<Self> {
                Self::from_key(key)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.key())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_key(&$crate::model::Sym::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("unknown word"))
            }
        }
    };
}
pub(crate) use keyed_enum;
