//! A file that is read at offsets, through a few cached blocks.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

use super::progress;
use crate::web::error::describe;

const BLOCK: u64 = 1 << 20;
const CACHED: usize = 16;
/// Chromium frees spent slices only under memory pressure, which an untouched buffer of this size supplies for free.
const PRESSURE: u32 = 256 << 20;

pub struct Blocks {
    blob: Blob,
    reader: FileReaderSync,
    pub length: u64,
    position: u64,
    /// Block numbers and their bytes, the latest used last.
    cache: Vec<(u64, Vec<u8>)>,
    loads: u32,
}

impl Blocks {
    pub fn new(blob: Blob) -> Result<Self, JsValue> {
        Ok(Self {
            length: blob.size() as u64,
            blob,
            reader: FileReaderSync::new()?,
            position: 0,
            cache: Vec::new(),
            loads: 0,
        })
    }

    fn block(&mut self, number: u64) -> Result<&[u8], JsValue> {
        let block = match self.cache.iter().rposition(|cached| cached.0 == number) {
            Some(at) => self.cache.remove(at),
            None => {
                self.loads += 1;
                drop(self.loads.is_multiple_of(16).then(|| ArrayBuffer::new(PRESSURE)));
                let slice = self
                    .blob
                    .slice_with_f64_and_f64((number * BLOCK) as f64, ((number + 1) * BLOCK) as f64)?;
                self.cache.drain(..self.cache.len().saturating_sub(CACHED));
                progress::advance(BLOCK as usize);
                (
                    number,
                    Uint8Array::new(&self.reader.read_as_array_buffer(&slice)?.into()).to_vec(),
                )
            }
        };
        Ok(&self.cache.push_mut(block).1)
    }
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = (self.position % BLOCK) as usize;
        let block = self
            .block(self.position / BLOCK)
            .map_err(|error| io::Error::other(describe(&error)))?;
        let length = block.get(offset..).unwrap_or_default().read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Blocks {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
