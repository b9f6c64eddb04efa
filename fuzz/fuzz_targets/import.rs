//! Any bytes, through whichever reader claims them, to a report that draws and that survives its file.
#![no_main]

use perfdrop::{
    import::read_bytes,
    model::Input,
    present::{self, Screen},
    report::{Report, file},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut report = Report::default();
    report.add(read_bytes(Input::picked("input"), bytes));
    present::render(&report, Screen { width: 900, rows: 10 });
    assert_eq!(
        file::decode(&file::encode(&report)).map(|opened| opened.runs().len()),
        Ok(report.runs().len())
    );
});
