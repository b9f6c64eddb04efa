//! Tests of everything but the browser, as one binary so that they link once.

mod archives;
mod charts;
mod comparing;
mod docs;
mod formats;
mod frozen;
mod oracle;
mod plain;
mod profiles;
mod program;
mod ranking;
mod sharing;
mod streams;
mod support;
