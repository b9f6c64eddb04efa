//! What a view is written for.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub medium: Medium,
    /// Rows on a page of a table.
    pub rows: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    /// It has controls, and shows one section and the folds that are open.
    Page,
    /// A file to send. Nobody can unfold it, so it holds everything.
    Document,
    /// A terminal or a pull request: no charts, and no details that were not asked for.
    Brief,
}

impl Screen {
    pub const PAGE: Self = Self {
        medium: Medium::Page,
        rows: 25,
    };
    pub const DOCUMENT: Self = Self {
        medium: Medium::Document,
        rows: usize::MAX,
    };
    pub const TERMINAL: Self = Self {
        medium: Medium::Brief,
        rows: usize::MAX,
    };
    /// GitHub cuts a comment at 65,536 characters.
    pub const COMMENT: Self = Self {
        medium: Medium::Brief,
        rows: 60,
    };
}
