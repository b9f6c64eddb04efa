//! Zip archives, read at offsets.

use std::{
    io::{Read, Seek},
    rc::Rc,
};

use super::{
    HEAD, Intake,
    container::{Budget, MAX_MEMBERS, damaged, member, or_empty, too_many},
};
use crate::model::{Entry, Input};

pub fn read_zip(input: &Input, archive: impl Read + Seek, length: u64) -> Vec<Entry> {
    let budget = Rc::new(Budget::default());
    budget.supplied.set(length);
    unzip(input, archive, &budget, 1)
}

pub fn unzip(input: &Input, archive: impl Read + Seek, budget: &Rc<Budget>, depth: u8) -> Vec<Entry> {
    let mut archive = match zip::ZipArchive::new(archive) {
        Ok(archive) if archive.len() > MAX_MEMBERS => return damaged(input, Vec::new(), &too_many()),
        Ok(archive) => archive,
        Err(_) => return damaged(input, Vec::new(), "The zip archive is cut off or corrupt"),
    };
    let (mut entries, mut buffer) = (Vec::new(), vec![0; HEAD]);
    for index in 0..archive.len() {
        let name = archive
            .by_index_raw(index)
            .ok()
            .and_then(|file| Some(file.name().ok()?.into_owned()))
            .unwrap_or_default();
        if name.ends_with('/') {
            continue;
        }
        let mut intake = Intake::inside(member(input, &name), budget.clone(), depth);
        let mut copy = || -> zip::result::ZipResult<()> {
            let mut file = archive.by_index(index)?;
            while let length @ 1.. = if intake.wants_more() {
                file.read(&mut buffer)?
            } else {
                0
            } {
                intake.push(&buffer[..length]);
            }
            Ok(())
        };
        if let Err(error) = copy() {
            intake.fail(&format!("It could not be unzipped ({error})"));
        }
        entries.extend(intake.finish());
        if budget.check().is_err() {
            break;
        }
    }
    or_empty(input, entries)
}
