//! A link, or the JSON inside one, which a checksum would keep the fuzzer from reaching.
#![no_main]

use perfdrop::{
    draw::html,
    present::{self, Screen},
    query::Memory,
    report::{
        Look, Page, Place, file, link,
        share::{self, Form, Wishes},
    },
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut document) = link::decode(&String::from_utf8_lossy(bytes)).or_else(|_| file::decode(bytes)) else {
        return;
    };
    let only = (bytes.len() % 2 == 0).then(|| Memory::default().answer(&document).in_view());
    let wishes = Wishes {
        only,
        ..Wishes::default()
    };
    share::prepare(&document, &wishes, Form::Link);
    for &page in Page::ALL {
        let run = document.view().run;
        document.apply(Look::Go(Place { page, run })).unwrap();
        for block in present::render(&document, Screen::PAGE) {
            html::block(&block);
        }
    }
});
