//! A link, or the JSON inside one, which a checksum would keep the fuzzer from reaching.
#![no_main]

use perfdrop::{
    present::{self, Screen},
    report::{
        Page, file, link,
        share::{self, Choices},
    },
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut report) = link::decode(&String::from_utf8_lossy(bytes)).or_else(|_| file::decode(bytes)) else {
        return;
    };
    share::for_link(
        &report,
        Choices {
            view_only: bytes.len() % 2 == 0,
            ..Choices::default()
        },
    );
    for page in Page::ALL {
        report.view.page = *page;
        present::render(&report, Screen { width: 900, rows: 10 });
    }
});
