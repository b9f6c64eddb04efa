//! The page without a browser: its engine, used by the labels that a user would read.

use itertools::Itertools;
use perfdrop::{
    engine::{Engine, Frame, Output, Part, Placed, Reply, Request, ShareSheet, Sharing},
    present::{self, Block, Control, Screen, Table, Widget, chart::Chart},
    report::{Document, Page, Place, file, link, share::Form},
};

use crate::support::{File, entries, file, files};

pub struct Tab {
    engine: Engine,
    pub frame: Frame,
    /// What the page would show after all the frames so far, by key.
    pub parts: Vec<(String, Part)>,
}

impl Tab {
    pub fn empty() -> Self {
        let mut tab = Self {
            engine: Engine::default(),
            frame: Frame::default(),
            parts: Vec::new(),
        };
        tab.ask(Request::Resize(1200));
        tab
    }

    pub fn with_files(files: &[File]) -> Self {
        let mut tab = Self::empty();
        tab.drop_files(files);
        tab
    }

    pub fn with_sample(path: &str) -> Self {
        Self::with_files(&files(format!("samples/{path}")))
    }

    pub fn with_text(text: &str) -> Self {
        Self::with_files(&[file("paste 1", text)])
    }

    pub fn with_link(fragment: &str) -> Self {
        let mut tab = Self::empty();
        tab.ask(Request::OpenLink(fragment.into()));
        tab
    }

    /// As the browser saves it, and opens it again.
    pub fn reloaded(&mut self) -> Self {
        let saved = self.engine.handle(Request::Encode, &[]).attachment;
        let mut tab = Self::empty();
        tab.send(Request::OpenSaved(self.frame.view.clone()), &saved);
        tab
    }

    pub fn document(&self) -> &Document {
        self.engine.document()
    }

    pub fn drop_files(&mut self, files: &[File]) {
        self.send(Request::Receive, &postcard::to_stdvec(&entries(files)).unwrap());
        self.ask(Request::Add);
    }

    /// Through the encoding that a worker uses.
    fn send(&mut self, request: Request, attachment: &[u8]) -> Reply {
        let request = postcard::from_bytes(&postcard::to_stdvec(&request).unwrap()).unwrap();
        let reply = self.engine.handle(request, attachment).reply;
        if let Reply::Frame(frame) = postcard::from_bytes(&postcard::to_stdvec(&reply).unwrap()).unwrap() {
            let earlier = |key: &String| self.parts.iter().find(|(own, _)| own == key).unwrap().1.clone();
            self.parts = frame
                .parts
                .iter()
                .map(|Placed { key, part }| (key.clone(), part.clone().unwrap_or_else(|| earlier(key))))
                .collect();
            self.frame = *frame;
        }
        reply
    }

    pub fn try_asking(&mut self, request: Request) -> Reply {
        self.send(request, &[])
    }

    pub fn ask(&mut self, request: Request) {
        let reply = self.try_asking(request);
        assert!(!matches!(reply, Reply::Refused(_)), "{reply:?}");
    }

    pub fn go(&mut self, page: Page) {
        self.ask(Request::Go(Place {
            page,
            ..self.frame.place
        }));
    }

    pub fn blocks(&self) -> Vec<Block> {
        present::render(self.document(), Screen::PAGE)
    }

    pub fn controls(&self) -> Vec<Control> {
        self.blocks().iter().flat_map(Block::controls).cloned().collect()
    }

    /// By its id, or by the start of its label.
    pub fn control(&self, name: &str) -> Control {
        let controls = self.controls();
        let found = controls
            .iter()
            .find(|control| control.face.id == name || control.face.label == name);
        let found = found.or_else(|| controls.iter().find(|control| control.face.label.starts_with(name)));
        found
            .unwrap_or_else(|| {
                panic!(
                    "no {name} among {:?}",
                    controls.iter().map(|control| &control.face.label).collect_vec()
                )
            })
            .clone()
    }

    pub fn enter(&mut self, name: &str, text: &str) {
        self.ask(Request::Use {
            control: self.control(name).face.id,
            value: text.into(),
        });
    }

    pub fn press(&mut self, name: &str) {
        self.enter(name, "");
    }

    pub fn choose(&mut self, name: &str, option: &str) {
        let Widget::Select { options, .. } = self.control(name).face.widget else {
            panic!("{name} is no select")
        };
        let position = options
            .iter()
            .position(|own| own == option)
            .unwrap_or_else(|| panic!("no {option} among {options:?}"));
        self.enter(name, &position.to_string());
    }

    pub fn chips(&self) -> Vec<String> {
        self.controls()
            .into_iter()
            .filter(|control| control.face.widget == Widget::Chip)
            .map(|control| control.face.label)
            .collect()
    }

    pub fn answer(&self) -> String {
        let answer = |block| {
            if let Block::Answer(text) = block {
                Some(text)
            } else {
                None
            }
        };
        self.blocks().into_iter().find_map(answer).unwrap()
    }

    pub fn notices(&self) -> String {
        let notices = |block| {
            if let Block::Notices(notices) = block {
                notices
            } else {
                Vec::new()
            }
        };
        self.blocks().into_iter().flat_map(notices).join(" ")
    }

    /// The first table, with its header.
    pub fn rows(&self) -> Vec<String> {
        self.blocks()
            .iter()
            .find_map(Block::table)
            .map(lines)
            .unwrap_or_default()
    }

    pub fn chart(&self) -> Chart {
        self.blocks().iter().flat_map(Block::charts).next().unwrap().clone()
    }

    pub fn preview(&mut self, sharing: Sharing) -> ShareSheet {
        let request = Request::Preview {
            sharing,
            form: Form::Link,
            wanted: String::new(),
            most_lines: 100,
        };
        let Reply::Preview(sheet) = self.try_asking(request) else {
            panic!("no preview")
        };
        *sheet
    }

    pub fn link(&mut self, sharing: Sharing) -> String {
        self.preview(sharing).fragment.unwrap()
    }

    /// All the text that the link carries.
    pub fn link_text(&mut self, sharing: Sharing) -> String {
        String::from_utf8(file::encode(&link::decode(&self.link(sharing)).unwrap())).unwrap()
    }

    pub fn export_with(&mut self, output: Output, sharing: Sharing) -> String {
        let response = self.engine.handle(
            Request::Export(
                output,
                Sharing {
                    detail: true,
                    ..sharing
                },
            ),
            &[],
        );
        assert!(matches!(response.reply, Reply::File { .. }), "{:?}", response.reply);
        String::from_utf8(response.attachment).unwrap()
    }

    pub fn export(&mut self, output: Output) -> String {
        self.export_with(output, Sharing::default())
    }
}

pub fn lines(table: &Table) -> Vec<String> {
    let header = table.headers.iter().map(|header| &header.label).join(" | ");
    let rows = table
        .rows
        .iter()
        .chain(&table.totals)
        .map(|row| row.cells.iter().map(|cell| &cell.text).join(" | "));
    [header].into_iter().chain(rows).collect()
}
