//! Nsight Compute's CSV: the details page has a row per launch and counter, and the raw page a row per launch.

use super::launches::{Launches, Replay};
use crate::{
    import::profile::quantity::triple,
    model::key,
    source::{
        cells::{CsvLine, Header, column},
        number,
    },
};

pub struct Csv {
    line: CsvLine,
    header: Vec<String>,
    id: usize,
    page: Page,
    /// The id of the launch whose rows these are.
    launch: String,
}

enum Page {
    /// With the columns of a counter.
    Details { name: usize, unit: usize, value: usize },
    /// With the unit of each column, from the row under the header.
    Raw { units: Vec<String> },
}

impl Csv {
    pub fn under(line: &str) -> Option<Self> {
        // A row is a hundred times as common as a header, and starts with its number.
        if line.trim_start_matches('"').starts_with(|c: char| c.is_ascii_digit())
            || !line.to_ascii_lowercase().contains("kernel name")
        {
            return None;
        }
        let header = Header::of(line);
        let headings = header.headings();
        let find = |heading: &str| column(&headings, &[heading]);
        let page = match (find("Metric Name"), find("Metric Unit"), find("Metric Value")) {
            (Some(name), Some(unit), Some(value)) => Page::Details { name, unit, value },
            _ => Page::Raw { units: Vec::new() },
        };
        find("Kernel Name")?;
        Some(Self {
            id: find("ID")?,
            header: headings.iter().map(|heading| (*heading).into()).collect(),
            page,
            launch: String::new(),
            line: header.csv?,
        })
    }

    pub fn row(&mut self, line: &str, launches: &mut Launches) -> bool {
        let cells = self.line.split(line);
        // On the details page, a row without a rule lacks the rule's columns.
        let width = match self.page {
            Page::Details { name, unit, value } => name.max(unit).max(value).max(self.id) + 1,
            Page::Raw { .. } => self.header.len(),
        };
        if cells.len() < width {
            return false;
        }
        let id = cells[self.id];
        if let ("", Page::Raw { units }) = (id, &mut self.page) {
            *units = cells.iter().map(|unit| (*unit).into()).collect();
        }
        if number::whole(id).is_none() {
            return false;
        }
        if id != self.launch {
            id.clone_into(&mut self.launch);
            open_launch(&self.header, &cells, launches);
        }
        match &self.page {
            Page::Details { name, unit, value } => _ = launches.measure(cells[*name], cells[*unit], cells[*value]),
            Page::Raw { units } => {
                for (at, name) in self.header.iter().enumerate().filter(|(_, name)| name.contains('_')) {
                    launches.measure(name, units.get(at).map_or("", String::as_str), cells[at]);
                }
            }
        }
        true
    }
}

fn open_launch(header: &[String], cells: &[&str], launches: &mut Launches) {
    let cell = |heading: &str| {
        let column = header.iter().position(|known| known.eq_ignore_ascii_case(heading));
        column.and_then(|at| cells.get(at)).copied().unwrap_or_default()
    };
    let run = launches.enter_process(cell("Process ID"), cell("Process Name"));
    run.set(key::GPU, cell("device__attribute_display_name"));
    launches.open(Replay {
        kernel: cell("Kernel Name").into(),
        launches: 1,
        gpu: cell("Device").parse().ok(),
        grid: triple(cell("Grid Size")),
        block: triple(cell("Block Size")),
    });
}
