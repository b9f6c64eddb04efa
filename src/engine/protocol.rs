//! What the page and the engine say to each other. Bytes in bulk travel beside a message, as its attachment.

use serde::{Deserialize, Serialize};

use crate::{
    draw::svg::{At, Hit, Rect},
    export::data::Rows,
    present::{Face, import_log::ImportLog, sharing::Pieces},
    report::{
        Place,
        share::{Form, Piece, Privacy},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// The room for the view, in pixels.
    Resize(i32),

    // These replace the document, and its history.
    Clear,
    OpenLink(String),
    /// The attachment is a report file, and this the view that was saved since.
    OpenSaved(String),

    // These make a drop.
    /// The attachment is what a reader made of some files.
    Receive,
    Unreadable {
        paths: Vec<String>,
        why: String,
    },
    /// Adds all that was received, as one step.
    Add,
    ReadAnyway(Option<String>),

    /// A control was used. `value` is its text, or the position of its option.
    Use {
        control: String,
        value: String,
    },
    Go(Place),
    Drag {
        chart: String,
        from: At,
        to: At,
    },
    Title(String),
    Note(String),
    Undo,
    Redo,

    /// Works out one of the answers that the user may turn to next.
    LookAhead,
    /// The document, for the browser to save.
    Encode,
    Tick {
        piece: Piece,
        is_ticked: bool,
    },
    /// What a dialog shows. For a link, that includes the link.
    Preview {
        sharing: Sharing,
        form: Form,
        wanted: String,
        most_lines: usize,
    },
    Export(Output, Sharing),
}

/// The ticks of a dialog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    pub privacy: Privacy,
    pub detail: bool,
    pub view_only: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    // For the user's own tools, with every detail.
    Data(Rows, Encoding),
    SourceKeys,
    /// By its id.
    TableAsCsv(String),

    // For other people.
    ReportFile,
    /// A report file with just what a link would hold, and its dialog lists.
    LinkAsFile,
    /// With the page's rules of style.
    Html(String),
    Markdown,
    TableAsMarkdown(String),
    Chart(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    Jsonl,
    Csv,
}

#[derive(Debug, PartialEq)]
pub struct Response {
    pub reply: Reply,
    pub attachment: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Done,
    /// There is more to look ahead at.
    More,
    Frame(Box<Frame>),
    /// Nothing has changed, for this reason.
    Refused(String),
    Preview(Box<ShareSheet>),
    /// The attachment is its content.
    File {
        name: String,
        notices: Vec<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub parts: Vec<Placed>,
    pub place: Place,
    pub runs: usize,
    pub title: String,
    pub note: String,
    /// What Undo and Redo would be of.
    pub undo: Option<String>,
    pub redo: Option<String>,
    /// Only where it has changed.
    pub log: Option<ImportLog>,
    pub complaints: Vec<String>,
    /// What has just happened, where the view does not show it.
    pub news: Option<String>,

    // For saving.
    /// Whether the user has changed more than where they are looking.
    pub was_a_step: bool,
    /// Whether more than the view has changed.
    pub was_edited: bool,
    pub view: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    /// The same from frame to frame.
    pub key: String,
    /// `None` where it is as it was.
    pub part: Option<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Markup(String),
    Controls {
        purpose: String,
        faces: Vec<Face>,
    },
    /// Its rows and its pager are markup.
    Table {
        id: String,
        title: String,
        rows: String,
        pager: String,
    },
    Figures(Vec<Figure>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub id: String,
    pub title: String,
    pub note: String,
    pub tools: Vec<Face>,
    /// As markup.
    pub legend: String,
    pub svg: String,
    pub hits: Vec<Hit>,
    pub zoomable: Vec<Rect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShareSheet {
    pub pieces: Vec<Pieces>,
    /// The link's fragment.
    pub fragment: Option<String>,
    pub contents: String,
    pub has_runs: bool,
    pub has_detail: bool,
    pub has_profile: bool,
    pub has_own_keys: bool,
}

impl Sharing {
    /// A file has room for all the detail.
    pub fn for_file() -> Self {
        Self {
            detail: true,
            ..Self::default()
        }
    }
}
