//! What a worker does for the page: it reads files, or it runs the engine.

#[cfg(feature = "full-worker")]
mod blocks;
#[cfg(feature = "common-worker")]
mod engine;
mod progress;
mod reader;
#[cfg(feature = "full-worker")]
mod vfs;

#[cfg(feature = "common-worker")]
pub use engine::handle;
pub use reader::read;
