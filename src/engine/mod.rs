//! All that the page does, short of touching a browser.
//!
//! The [`Engine`] holds the history of a document. It runs in a worker, so that no amount of runs can freeze the page.
//! The page sends it a [`Request`], such as "this control was used", and gets a [`Reply`], mostly a [`Frame`]: the
//! parts of the view that have changed, ready to be shown. Tests drive it the same way, with no browser.

mod handle;
mod outputs;
mod protocol;
mod stage;

pub use handle::Engine;
pub use protocol::{Encoding, Figure, Frame, Output, Part, Placed, Reply, Request, Response, ShareSheet, Sharing};
