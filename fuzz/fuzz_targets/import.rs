//! Any bytes, through whichever reader claims them, to a report that draws and that survives its file.
#![no_main]

use perfdrop::{
    draw::html,
    import::read_bytes,
    model::Input,
    present::{self, Screen},
    report::{Command, Document, file},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut report = Document::default();
    report.apply(Command::Add(read_bytes(Input::picked("input"), bytes))).unwrap();
    present::render(&report, Screen::PAGE).iter().for_each(|block| drop(html::block(block)));
    assert_eq!(
        file::decode(&file::encode(&report)).map(|opened| opened.runs().len()),
        Ok(report.runs().len())
    );
});
