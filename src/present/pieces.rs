//! Every piece of text that a share would carry, sorted into sections for its sender to read.

use itertools::Itertools;

use super::format::printable;
use crate::{
    model::{Map, dimension, keyed_enum},
    report::share::{Fate, Piece, Place},
};

keyed_enum!(Section {
    #[default]
    Private = "private", "Private";
    Remarks = "remarks", "Title, note and names of runs";
    Values = "values", "Values of dimensions";
    Files = "files", "Files and folders";
    Code = "code", "Kernels, calls and ranges";
    Keys = "keys", "Names of dimensions and metrics";
    Notices = "notices", "Notices";
});

impl Section {
    fn of(piece: Piece, fate: Fate) -> Self {
        match piece.place {
            _ if !fate.is_plain => Self::Private,
            Place::Remark => Self::Remarks,
            Place::Value(_) => Self::Values,
            Place::File => Self::Files,
            Place::Kernel(_) | Place::Range => Self::Code,
            Place::Key => Self::Keys,
            Place::Notice => Self::Notices,
        }
    }

    /// Its pieces, or those of them whose line holds the wanted text.
    pub fn pieces(self, fates: &Map<Piece, Fate>, wanted: &str) -> Vec<Piece> {
        let wanted = wanted.trim().to_lowercase();
        let is_wanted = |piece: &Piece| {
            wanted.is_empty()
                || format!("{} {}", role(*piece), piece.text)
                    .to_lowercase()
                    .contains(&wanted)
        };
        let own = fates.iter().filter(|(piece, fate)| Self::of(**piece, **fate) == self);
        let mut pieces = own.map(|(piece, _)| *piece).filter(is_wanted).collect_vec();
        pieces.sort_unstable_by(|a, b| {
            role(*a)
                .cmp(role(*b))
                .then_with(|| dimension::compare(&a.text, &b.text))
        });
        pieces
    }
}

/// What a piece is: the key of a value, or a word for its place.
pub fn role(piece: Piece) -> &'static str {
    match piece.place {
        Place::Value(key) => key.as_str(),
        Place::Key => "name",
        Place::Kernel(_) => "code",
        Place::Range => "range",
        Place::File => "file",
        Place::Notice => "notice",
        Place::Remark => "text",
    }
}

/// What goes in place of a piece that does not leave as it is.
pub fn stand_in(fate: Fate) -> String {
    match fate.sent.as_str() {
        _ if fate.is_whole => String::new(),
        "" => "left out".into(),
        sent => format!("sent as “{}”", printable(sent)),
    }
}
