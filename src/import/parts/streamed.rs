//! The reader of a JSON document that is too large to hold.

use crate::{
    import::{
        format::Reader,
        refusal::{Reading, Refusal},
    },
    model::{Level, Notice},
    source::json_stream::{Supply, Visitor, Walker},
};

/// A visitor that makes runs of the elements that it was given.
pub trait Document: Visitor {
    /// The walker tells what could not be read.
    fn finish(self, walker: &Walker) -> Reading;
}

pub fn reader(document: impl Document + 'static) -> Box<dyn Reader> {
    Box::new(Streamed {
        walker: Walker::default(),
        document,
    })
}

struct Streamed<D> {
    walker: Walker,
    document: D,
}

impl<D: Document> Reader for Streamed<D> {
    fn read(&mut self, text: &str, supply: Supply) -> Result<usize, Refusal> {
        Ok(self.walker.walk(text, supply, &mut self.document))
    }

    fn finish(self: Box<Self>) -> Reading {
        self.document.finish(&self.walker)
    }
}

/// What a walk could not read, if anything.
pub fn damage(walker: &Walker) -> Option<Notice> {
    const CUT: &str = "The file is cut off in the middle of its JSON, so its end is missing.";
    let Some(fault) = &walker.first_fault else {
        return walker.cut.then(|| Notice::new(Level::Partial, CUT));
    };
    let what = match walker.skipped {
        1 => "One entry is".into(),
        several => format!("{several} entries are"),
    };
    let mut text = format!("{what} not valid JSON ({}) and could not be read.", fault.cause);
    if walker.cut {
        text = format!("{text} {CUT}");
    }
    Some(Notice::new(Level::Partial, text).at(fault.line))
}
