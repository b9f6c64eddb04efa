//! What is secret, what is private, and what is plain enough to share.
//!
//! - A **secret** is a token, a password, a header, an environment or a prompt. It never enters a run: a field whose key
//!   says so is left out ([`is_secret`]), and any other text is cleaned ([`without_secrets`]).
//! - A **private** value is any that is not short and plain, or that stands under a key such as `host` ([`is_private`]).
//!   Its owner sees it, and others do only if the owner ticks it.
//! - Text that must travel, such as the name of a range or a notice, loses its addresses and paths ([`locate`]).

mod heading;
mod keys;
mod locations;
mod plain;
mod secrets;
mod tokens;

pub use heading::key_of_heading;
pub use keys::{is_secret, may_be_secret, names_someone};
pub use locations::{Located, Location, Wording, host_in_trace_name, is_folder_of_homes, locate};
pub use plain::{is_private, is_prose};
pub use secrets::without_secrets;
pub use tokens::has_token;
