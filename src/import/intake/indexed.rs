//! Files with an index, which are read at offsets and not pushed.

#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    Zip,
    Sqlite,
}

impl Indexed {
    pub fn of(head: &[u8]) -> Option<Self> {
        // The second starts an empty archive.
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            return Some(Self::Zip);
        }
        head.starts_with(b"SQLite format 3\0").then_some(Self::Sqlite)
    }
}
