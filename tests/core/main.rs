//! Tests of everything but the browser, as one binary so that they link once.

mod archives;
mod charts;
mod comparing;
mod corrections;
mod docs;
mod experiments;
mod faults;
mod find;
mod formats;
mod frozen;
mod history;
mod kernels;
mod layers;
mod oracle;
mod plain;
mod printed;
mod profiles;
mod program;
mod properties;
mod ranking;
mod secrets;
mod sharing;
mod simulation;
mod streams;
mod support;
mod tab;
