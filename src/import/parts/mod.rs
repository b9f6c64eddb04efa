//! What several formats are built from. Nothing here knows the list of formats.

pub mod artifacts;
pub mod gpus;
pub mod invocation;
mod key_path;
pub mod labelled;
pub mod mapping;
pub mod preamble;
pub mod readings;
pub mod request_log;
pub mod saved_serving;
pub mod serving;
pub mod settings;
pub mod statistics;
pub mod streamed;
