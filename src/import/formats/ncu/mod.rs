//! Nsight Compute's details page as text or CSV, and its raw page as CSV.
//!
//! `text.rs` and `csv.rs` each find launches and their counters, and `launches.rs` adds them up by process and kernel.

mod csv;
mod launches;
mod text;

use self::{csv::Csv, launches::Launches, text::Text};
use crate::{
    import::{
        format::{Description, Form, Format, Line, Printed, Scanner},
        parts::preamble::Preamble,
        refusal::Refusal,
    },
    model::{Level, Run},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "Nsight Compute",
        command: "ncu --csv ./app > kernels.csv",
        reads: "The details page as text or CSV, and the raw page as CSV. For `.ncu-rep`: `ncu --import FILE --csv --page details`",
    },
    tools: &[launches::TOOL],
    forms: &[
        Form::Printed(Printed {
            marks: &["==PROF==", "==ERROR==", "Process ID", ", Context ", ", Invocations "],
            programs: &[],
            start: |_| Box::<Ncu>::default(),
        }),
        Form::Closed {
            start: "NVR\0",
            extensions: &["ncu-rep", "nsight-cuprof-report"],
            export: "ncu --import FILE --csv --page details > kernels.csv",
        },
        Form::object(&["Process ID", "Kernel Name"], |_, _| {
            Err(Refusal::altered("Nsight Compute"))
        }),
    ],
};

const MOST_ERRORS: usize = 10;

#[derive(Default)]
struct Ncu {
    launches: Launches,
    csv: Option<Csv>,
    text: Text,
    errors: Vec<String>,
    has_started: bool,
}

impl Scanner for Ncu {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        let text = line.text;
        self.has_started |= text.starts_with("==PROF==");
        if let Some(error) = text
            .strip_prefix("==ERROR==")
            .or_else(|| text.strip_prefix("==WARNING=="))
            && self.errors.len() < MOST_ERRORS
        {
            self.errors.push(format!("ncu: {}", error.trim()));
        }
        if let Some(csv) = Csv::under(text) {
            self.launches.close();
            self.csv = Some(csv);
            return true;
        }
        match &mut self.csv {
            Some(csv) => csv.row(text, &mut self.launches),
            None => self.text.line(text, &mut self.launches),
        }
    }

    fn is_listening(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        let mut runs = self.launches.into_runs();
        if runs.is_empty() && !self.errors.is_empty() {
            let errors = crate::model::privacy::without_secrets(&self.errors.join(" ")).into_owned();
            return Err(Refusal::Unrelated(format!(
                "Nsight Compute profiled no kernel. {errors}"
            )));
        }
        if runs.is_empty() && self.has_started {
            let why = "Nsight Compute started, but its results are not in the file. It may be cut off, or have gone to a report.";
            return Err(Refusal::Garbled(why.into()));
        }
        for run in &mut runs {
            for error in &self.errors {
                run.note(Level::Warning, error);
            }
        }
        Ok(runs)
    }
}
