//! What each command does with the document.

mod chart;
mod compare;
mod export;
mod link;
mod rank;
mod show;
mod tags;
mod written;

use super::{
    arguments::Command,
    outcome::{Error, Exit},
};

pub fn run(command: Command) -> Result<Exit, Error> {
    match command {
        Command::Show { inputs, each } => show::show(&inputs, each),
        Command::Explain { inputs, format } => show::explain(&inputs, format),
        Command::Export(options) => export::run(&options),
        Command::Link(options) => link::run(&options),
        Command::Rank(options) => rank::run(&options),
        Command::Compare(options) => compare::run(&options),
        Command::Chart(options) => chart::run(&options),
    }
}
