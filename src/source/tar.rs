//! Splits a tar archive that is pushed in slices. The `tar` crate decodes the headers, but can itself only pull.

use tar::{EntryType, Header, PaxExtensions};

const BLOCK: usize = 512;
const LONGEST_NAME: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error("The tar archive has a damaged header")]
pub struct DamagedHeader;

pub enum Event<'a> {
    Start(String),
    Data(&'a [u8]),
    End,
}

#[derive(Default)]
pub struct Splitter {
    /// The header or the long name that is being gathered.
    gathered: Vec<u8>,
    kind: Option<EntryType>,
    remaining: u64,
    padding: u64,
    next_path: Option<String>,
    next_size: Option<u64>,
    ended: bool,
}

pub fn is_tar(head: &[u8]) -> bool {
    matches!(head.get(257..264), Some(b"ustar\x000" | b"ustar  "))
}

impl Splitter {
    pub fn push(&mut self, mut bytes: &[u8], on: &mut impl FnMut(Event<'_>)) -> Result<(), DamagedHeader> {
        while !bytes.is_empty() && !self.ended {
            let (piece, rest) = bytes.split_at(self.wanted().min(bytes.len() as u64) as usize);
            bytes = rest;
            if self.remaining > 0 {
                self.remaining -= piece.len() as u64;
                match self.kind {
                    Some(EntryType::Regular) => on(Event::Data(piece)),
                    Some(EntryType::GNULongName | EntryType::XHeader) => self.gathered.extend(piece),
                    _ => {}
                }
            } else if self.padding > 0 {
                self.padding -= piece.len() as u64;
            } else {
                self.gathered.extend(piece);
                if self.gathered.len() == BLOCK {
                    self.begin(on).ok_or(DamagedHeader)?;
                }
            }
            if self.remaining == 0 {
                self.end(on);
            }
        }
        Ok(())
    }

    /// The bytes that would complete the content, the padding or the header that is being read.
    fn wanted(&self) -> u64 {
        if self.remaining > 0 {
            self.remaining
        } else if self.padding > 0 {
            self.padding
        } else {
            (BLOCK - self.gathered.len()) as u64
        }
    }

    /// Whether the archive's closing block was seen.
    pub fn ended(&self) -> bool {
        self.ended
    }

    fn begin(&mut self, on: &mut impl FnMut(Event<'_>)) -> Option<()> {
        let block = std::mem::take(&mut self.gathered);
        if block.iter().all(|byte| *byte == 0) {
            self.ended = true;
            return Some(());
        }
        let header = Header::from_byte_slice(&block);
        let mut checked = header.clone();
        checked.set_cksum();
        if checked.cksum().ok()? != header.cksum().ok()? {
            return None;
        }
        let kind = header.entry_type();
        let is_name = matches!(kind, EntryType::GNULongName | EntryType::XHeader);
        self.remaining = header
            .entry_size()
            .ok()
            .filter(|size| !is_name || *size <= LONGEST_NAME)?;
        if !is_name {
            self.remaining = self.next_size.take().unwrap_or(self.remaining);
            let path = self
                .next_path
                .take()
                .unwrap_or_else(|| String::from_utf8_lossy(&header.path_bytes()).into());
            if kind == EntryType::Regular {
                on(Event::Start(path));
            }
        }
        self.kind = Some(kind);
        self.padding = self.remaining.checked_next_multiple_of(BLOCK as u64)? - self.remaining;
        Some(())
    }

    fn end(&mut self, on: &mut impl FnMut(Event<'_>)) {
        let Some(kind) = self.kind.take() else { return };
        let gathered = std::mem::take(&mut self.gathered);
        match kind {
            EntryType::Regular => on(Event::End),
            EntryType::GNULongName => {
                self.next_path = Some(String::from_utf8_lossy(&gathered).trim_end_matches('\0').into())
            }
            EntryType::XHeader => {
                for extension in PaxExtensions::new(&gathered).flatten() {
                    match (extension.key(), extension.value()) {
                        (Ok("path"), Ok(path)) => self.next_path = Some(path.into()),
                        (Ok("size"), Ok(size)) => self.next_size = size.parse().ok(),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}
