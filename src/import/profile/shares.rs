//! A printed table's percentages add up to 100, which shows when rows are missing.

use crate::model::{Level, Notice, Run};

#[derive(Default)]
pub struct Shares {
    sum: f64,
    /// How much rounding could have taken from the sum.
    slack: f64,
    line: u32,
}

impl Shares {
    pub fn add(&mut self, percent: f64, rounding: f64, line: u32) {
        self.sum += percent;
        self.slack += rounding;
        self.line = line;
    }

    /// Ends the table, and tells the run if it fell short.
    pub fn close(&mut self, table: &str, run: &mut Run) {
        let Self { sum, slack, line } = std::mem::take(self);
        if sum > 0.0 && sum + slack < 99.99 {
            let text = format!(
                "The table of {table} adds up to only {sum:.1}%: it is cut off or rows are missing, so totals are too low."
            );
            run.notify(Notice::new(Level::Partial, text).at(line));
        }
    }
}
