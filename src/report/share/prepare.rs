//! The steps from a document to its shared form.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    lighten,
    narrow::{self, InView},
    piece::{self, Fate, Piece, Ticks},
    redact::{self, Privacy},
};
use crate::{
    model::{Map, Set, Sym},
    report::{Document, Log},
};

/// What the sender wants to leave.
#[derive(Clone, Default)]
pub struct Wishes {
    pub privacy: Privacy,
    pub ticks: Ticks,
    /// Single requests, telemetry and timelines.
    pub detail: bool,
    /// Only what the current view rests on, in place of every run.
    pub only: Option<InView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    File,
    /// Rounded, and without the keys that values came from.
    Link,
}

pub struct Shared {
    pub document: Document,
    /// Each piece of text that leaves, or would if it were ticked.
    pub fates: Map<Piece, Fate>,
}

/// Every run, with all its detail.
pub fn for_file(document: &Document, privacy: Privacy) -> Document {
    let wishes = Wishes {
        privacy,
        detail: true,
        ..Wishes::default()
    };
    prepare(document, &wishes, Form::File).document
}

pub fn prepare(original: &Document, wishes: &Wishes, form: Form) -> Shared {
    // The log names every file that was dropped, and stays with its owner.
    let mut document = Document {
        log: Log::default(),
        systems: Arc::default(),
        ..original.clone()
    };
    // First, so that the names which this view alone keeps are made of what may leave.
    let mut fates = redact::redact(&mut document, &wishes.ticks, wishes.privacy);
    let every_piece = texts_of_runs(&mut document);
    if let Some(in_view) = &wishes.only {
        narrow::keep_view(&mut document, original, in_view);
    }
    if !wishes.detail {
        narrow::drop_detail(&mut document);
    }
    if form == Form::Link {
        document.view.layout.ticked.clear();
        document.edit(|runs| lighten::lighten(runs));
    }
    let remaining = texts_of_runs(&mut document);
    // The dialog lists nothing that only the runs and details which stay behind have.
    let stays_behind = |text: &Sym| every_piece.contains(text) && !remaining.contains(text);
    fates.retain(|_, fate| !stays_behind(&fate.sent));
    Shared { document, fates }
}

fn texts_of_runs(document: &mut Document) -> Set<Sym> {
    let mut texts = Set::default();
    for run in Arc::make_mut(&mut document.runs) {
        piece::visit(run, &mut |_, text| {
            texts.insert(text);
            text
        });
    }
    texts.swap_remove(&Sym::default());
    texts
}
