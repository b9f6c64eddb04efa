//! The files of a tar or zip archive, each pushed to a sink of its own.

use std::io::{Read, Seek};

use zip::ZipArchive;

use super::{
    budget::{Damage, MAX_MEMBERS},
    entries::{damaged, or_empty},
};
use crate::{
    import::dispatch::HEAD,
    model::{Entry, Input},
    source::tar::{Event, Splitter},
};

/// What takes the bytes of a file inside an archive.
pub trait Sink {
    fn wants_more(&self) -> bool;

    fn push(&mut self, bytes: &[u8]);

    /// Ends the file, early if there is damage.
    fn close(&mut self, damage: Option<&Damage>) -> Vec<Entry>;
}

/// Gives a sink for each file of an archive.
pub trait Opener {
    fn open(&self, input: Input) -> Box<dyn Sink>;

    /// Whether the archive has expanded past its limit.
    fn is_spent(&self) -> bool;
}

/// The files of a tar archive, read as they pass.
pub struct Tar<O> {
    splitter: Splitter,
    input: Input,
    opener: O,
    current: Option<Box<dyn Sink>>,
    entries: Vec<Entry>,
}

impl<O: Opener> Tar<O> {
    pub fn new(input: Input, opener: O) -> Self {
        Self {
            splitter: Splitter::default(),
            input,
            opener,
            current: None,
            entries: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Damage> {
        self.splitter
            .push(bytes, &mut |event| match (event, &mut self.current) {
                (Event::Start(name), _) => self.current = Some(self.opener.open(self.input.member(&name))),
                (Event::Data(bytes), Some(sink)) if sink.wants_more() => sink.push(bytes),
                (Event::End, Some(sink)) => {
                    self.entries.extend(sink.close(None));
                    self.current = None;
                }
                _ => {}
            })?;
        if self.entries.len() > MAX_MEMBERS {
            return Err(Damage::TooManyFiles);
        }
        Ok(())
    }

    /// Files that passed whole before any damage are kept as they are.
    pub fn finish(mut self, damage: Option<&Damage>) -> Vec<Entry> {
        let cut = Damage::CutTar;
        if let Some(damage) = damage.or((!self.splitter.ended()).then_some(&cut)) {
            if let Some(sink) = &mut self.current {
                self.entries.extend(sink.close(Some(damage)));
            }
            self.entries.extend(damaged(&self.input, Vec::new(), damage));
        }
        or_empty(&self.input, self.entries)
    }
}

pub fn unzip(input: &Input, file: impl Read + Seek, opener: &impl Opener) -> Vec<Entry> {
    let mut archive = match ZipArchive::new(file) {
        Ok(archive) if archive.len() > MAX_MEMBERS => return damaged(input, Vec::new(), &Damage::TooManyFiles),
        Ok(archive) => archive,
        Err(_) => return damaged(input, Vec::new(), &Damage::Zip),
    };
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return workbook::read(input, archive, opener);
    }
    let mut entries = Vec::new();
    let mut buffer = vec![0; HEAD];
    for index in 0..archive.len() {
        let name = name_of(&mut archive, index).unwrap_or_default();
        if name.ends_with('/') {
            continue;
        }
        let mut sink = opener.open(input.member(&name));
        let damage = copy(&mut archive, index, &mut buffer, &mut *sink).err();
        entries.extend(sink.close(damage.as_ref()));
        if opener.is_spent() {
            break;
        }
    }
    or_empty(input, entries)
}

fn name_of(archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> Option<String> {
    Some(archive.by_index_raw(index).ok()?.name().ok()?.into_owned())
}

fn copy(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    buffer: &mut [u8],
    sink: &mut dyn Sink,
) -> Result<(), Damage> {
    let mut file = archive.by_index(index)?;
    while sink.wants_more() {
        match file.read(buffer).map_err(zip::result::ZipError::from)? {
            0 => break,
            length => sink.push(&buffer[..length]),
        }
    }
    Ok(())
}

/// A workbook is an archive of sheets, each of which is read as its CSV would be.
#[cfg(feature = "full")]
mod workbook {
    use super::{Entry, Input, Opener, Read, Seek, ZipArchive, or_empty};
    use crate::{
        import::{intake::entries::refused, refusal::Refusal},
        source::workbook::{self, Error},
    };

    /// Its XML, unpacked. The library holds all of a workbook's strings at once.
    const MAX_UNPACKED: u128 = 1 << 30;

    pub fn read(input: &Input, archive: ZipArchive<impl Read + Seek>, opener: &impl Opener) -> Vec<Entry> {
        let sheets = match archive.decompressed_size() {
            Some(MAX_UNPACKED..) => Err(Error::TooLarge),
            _ => workbook::read(archive.into_inner()),
        };
        let sheets = match sheets {
            Ok(sheets) => sheets,
            Err(error) => return refused(input, Refusal::Unrelated(error.to_string())),
        };
        let mut entries = Vec::new();
        for sheet in &sheets {
            let is_alone = sheets.len() == 1;
            let mut sink = opener.open(if is_alone {
                input.clone()
            } else {
                input.member(&format!("{}.csv", sheet.name))
            });
            sink.push(&sheet.csv);
            entries.extend(sink.close(None));
        }
        or_empty(input, entries)
    }
}

#[cfg(not(feature = "full"))]
mod workbook {
    use super::{Entry, Input, Opener, ZipArchive};
    use crate::import::intake::entries::needs_full_reader;

    pub fn read<R>(input: &Input, _: ZipArchive<R>, _: &impl Opener) -> Vec<Entry> {
        needs_full_reader(input)
    }
}
