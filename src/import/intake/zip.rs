//! The files of a zip archive, each pushed to a sink of its own. A workbook is such an archive, and its sheets the files.

use std::io::{Read, Seek};

use zip::ZipArchive;

use super::{
    archive::{Opener, Sink},
    budget::{Damage, MAX_MEMBERS},
    entries::{damaged, or_empty, refused},
};
use crate::{
    import::{dispatch::HEAD, refusal::Refusal},
    model::{Entry, Input},
    source::workbook,
};

/// A workbook's XML, unpacked. The library holds all of its strings at once.
const MAX_UNPACKED: u128 = 1 << 30;

pub fn unzip(input: &Input, file: impl Read + Seek, opener: &impl Opener) -> Vec<Entry> {
    let mut archive = match ZipArchive::new(file) {
        Ok(archive) if archive.len() > MAX_MEMBERS => return damaged(input, Vec::new(), &Damage::TooManyFiles),
        Ok(archive) => archive,
        Err(_) => return damaged(input, Vec::new(), &Damage::Zip),
    };
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return read_workbook(input, archive, opener);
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

/// Each sheet is read as its CSV would be.
fn read_workbook(input: &Input, archive: ZipArchive<impl Read + Seek>, opener: &impl Opener) -> Vec<Entry> {
    let sheets = match archive.decompressed_size() {
        Some(MAX_UNPACKED..) => Err(workbook::Error::TooLarge),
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
