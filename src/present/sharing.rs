//! What a share would carry, for its sender to read first: how much, and every piece of text.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::format::{count, printable};
use crate::{
    model::{Map, dimension, keyed_enum},
    report::{
        Document, link,
        share::{DIGITS, Fate, Piece, Place, has_detail},
    },
};

keyed_enum!(PieceSort {
    #[default]
    Private = "private", "Private";
    Remarks = "remarks", "Title, note and names of runs";
    Values = "values", "Values of dimensions";
    Files = "files", "Files and folders";
    Code = "code", "Kernels, calls and ranges";
    Keys = "keys", "Names of dimensions and metrics";
    Notices = "notices", "Notices";
});

/// The pieces of one sort.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pieces {
    pub sort: PieceSort,
    pub tally: String,
    pub lines: Vec<PieceLine>,
    pub has_more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PieceLine {
    pub piece: Piece,
    /// The key of a value, or a word for its place.
    pub role: String,
    pub text: String,
    pub is_ticked: bool,
    /// What goes in its place, if it does not leave as it is.
    pub stand_in: String,
}

/// Of each sort the first `most` whose line holds the wanted text. A sort with none is left out.
pub fn pieces(fates: &Map<Piece, Fate>, wanted: &str, most: usize) -> Vec<Pieces> {
    let wanted = wanted.trim().to_lowercase();
    let is_wanted = |piece: Piece| {
        wanted.is_empty()
            || format!("{} {}", role(piece), piece.text)
                .to_lowercase()
                .contains(&wanted)
    };
    let mut sorts = Vec::new();
    for &sort in PieceSort::ALL {
        let own = fates
            .iter()
            .filter(|(piece, fate)| sort_of(**piece, **fate) == sort && is_wanted(**piece));
        let own = own.map(|(piece, _)| *piece).collect_vec();
        let ticked = own.iter().filter(|piece| fates[*piece].is_whole).count();
        let in_order = |a: &Piece, b: &Piece| {
            role(*a)
                .cmp(role(*b))
                .then_with(|| dimension::compare(&a.text, &b.text))
        };
        let lines = own
            .iter()
            .copied()
            .k_smallest_by(most, in_order)
            .map(|piece| line(piece, fates[&piece]))
            .collect();
        if !own.is_empty() {
            sorts.push(Pieces {
                sort,
                tally: format!("{ticked} of {} ticked", own.len()),
                has_more: own.len() > most,
                lines,
            });
        }
    }
    sorts
}

fn sort_of(piece: Piece, fate: Fate) -> PieceSort {
    match piece.place {
        _ if !fate.is_plain => PieceSort::Private,
        Place::Remark => PieceSort::Remarks,
        Place::Value(_) => PieceSort::Values,
        Place::File => PieceSort::Files,
        Place::Kernel(_) | Place::Range => PieceSort::Code,
        Place::Key => PieceSort::Keys,
        Place::Notice => PieceSort::Notices,
    }
}

fn role(piece: Piece) -> &'static str {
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

fn line(piece: Piece, fate: Fate) -> PieceLine {
    let stand_in = match fate.sent.as_str() {
        _ if fate.is_whole => String::new(),
        "" => "left out".into(),
        sent => format!("sent as “{}”", printable(sent)),
    };
    PieceLine {
        piece,
        role: printable(role(piece)),
        text: printable(&piece.text),
        is_ticked: fate.is_whole,
        stand_in,
    }
}

/// How much of a document its link holds.
pub fn contents(whole: &Document, shared: &Document) -> String {
    if shared.runs().is_empty() {
        return "This view has no run to send.".into();
    }
    let runs = count(whole.runs().len(), "run");
    let kept = shared.runs().len();
    let amount = if kept < whole.runs().len() {
        format!("{kept} of {runs}")
    } else {
        runs
    };
    let lacks_detail = whole.runs().iter().any(has_detail) && !shared.runs().iter().any(has_detail);
    let left_out = if lacks_detail { " Chart detail is left out." } else { "" };
    format!("It holds {amount}, to {DIGITS} digits, and this view.{left_out}")
}

/// On a link of this many characters. `None` stands for one that no browser would open.
pub fn advice(length: Option<usize>) -> String {
    match length {
        Some(length @ ..=link::COMFORTABLE) => format!("{}.", count(length, "character")),
        Some(length) => format!(
            "{}: chat and mail programs may cut it. Send this view alone, or a report file.",
            count(length, "character")
        ),
        None => "This is too much for a link. Send this view alone, or a report file.".into(),
    }
}
