//! The browser's side: the page, and its workers.
//!
//! One worker runs the engine, and others read files for it. The page only passes messages between them and the user,
//! in postcard's encoding, so nothing that takes long ever runs on its thread.

mod error;
#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "worker")]
pub mod worker;
