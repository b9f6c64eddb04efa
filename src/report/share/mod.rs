//! From a document to what may leave its owner's machine. This one step comes before any encoding.
//!
//! Each [`Piece`] of text passes the scrubber (`scrubber.rs`), which knows the document's private values
//! (`private.rs`) and the user's [`Ticks`]. `redact.rs` takes the runs through it, and `view.rs` and `filters.rs` what
//! the view remembers. A link is then lightened.

mod filters;
mod lighten;
mod narrow;
mod piece;
mod prepare;
mod private;
mod redact;
mod scrubber;
mod spare;
mod view;

pub use lighten::DIGITS;
pub use narrow::{InView, has_detail};
pub use piece::{Fate, Piece, Place, Ticks};
pub use prepare::{Form, Shared, Wishes, for_file, prepare};
pub use redact::Privacy;
