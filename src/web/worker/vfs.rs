//! A read-only SQLite file system of one file, so that a database of any size is read in place.

use std::{
    cell::RefCell,
    io::{Read, Seek, SeekFrom},
};

use rusqlite::{Connection, OpenFlags};
use sqlite_wasm_rs::{
    WasmOsCallback,
    vfs::{
        AccessMode, LockLevel, OpenAccess, OpenOptions, OpenRequest, OpenedFile, SQLiteIoMethods, SQLiteVfs,
        SyncOptions, VfsError, VfsErrorCode, VfsFile, VfsResult, VfsStore, register_vfs,
    },
};

use super::blocks::Blocks;

const NAME: &str = "dropped";

/// A worker opens one database, and is then replaced.
pub fn open(file: Blocks) -> rusqlite::Result<Connection> {
    // SAFETY: the worker has one thread, and the file system is never unregistered. If it fails, so does the opening.
    std::mem::forget(unsafe { register_vfs::<Dropped, Dropped>(NAME, RefCell::new(Some(file)), false) });
    // Without `immutable`, a database with a write-ahead log does not open.
    Connection::open_with_flags_and_vfs(
        "file:profile?immutable=1",
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
        NAME,
    )
}

fn read_only<T>() -> VfsResult<T> {
    Err(VfsError::new(
        VfsErrorCode::ReadOnly,
        "only the dropped file can be read".into(),
    ))
}

impl VfsFile for Blocks {
    fn read(&mut self, buffer: &mut [u8], offset: u64) -> VfsResult<usize> {
        // A page never spans two blocks.
        self.seek(SeekFrom::Start(offset))
            .and_then(|_| Read::read(self, buffer))
            .map_err(|error| VfsError::new(VfsErrorCode::Error, error.to_string().into()))
    }

    fn size(&self) -> VfsResult<u64> {
        Ok(self.length)
    }

    fn write(&mut self, _: &[u8], _: u64) -> VfsResult<()> {
        read_only()
    }

    fn truncate(&mut self, _: u64) -> VfsResult<()> {
        read_only()
    }

    fn sync(&mut self, _: SyncOptions) -> VfsResult<()> {
        Ok(())
    }

    fn lock(&mut self, _: LockLevel) -> VfsResult<()> {
        Ok(())
    }

    fn unlock(&mut self, _: LockLevel) -> VfsResult<()> {
        Ok(())
    }

    fn check_reserved_lock(&self) -> VfsResult<bool> {
        Ok(false)
    }
}

struct Dropped;

type Unopened = RefCell<Option<Blocks>>;

impl VfsStore for Dropped {
    type File = Blocks;
    type AppData = Unopened;

    fn open_file(file: &Unopened, _: OpenRequest<'_>) -> VfsResult<OpenedFile<Blocks>> {
        file.take().map_or_else(read_only, |file| {
            Ok(OpenedFile {
                file,
                access: OpenAccess::ReadOnly,
            })
        })
    }

    fn close_file(_: &Unopened, _: Option<&str>, _: Blocks, _: OpenOptions) -> VfsResult<()> {
        Ok(())
    }

    fn access(_: &Unopened, _: &str, _: AccessMode) -> VfsResult<bool> {
        Ok(false)
    }

    fn full_pathname(_: &Unopened, name: &str) -> VfsResult<String> {
        Ok(name.into())
    }

    fn delete_file(_: &Unopened, _: &str, _: bool) -> VfsResult<()> {
        read_only()
    }

    fn record_error(_: &Unopened, _: VfsError) {}

    fn last_error(_: &Unopened) -> Option<VfsError> {
        None
    }
}

impl SQLiteIoMethods for Dropped {
    type Store = Self;
}

impl SQLiteVfs<Self> for Dropped {
    type Os = WasmOsCallback;

    fn os(_: &Unopened) -> &WasmOsCallback {
        &WasmOsCallback
    }
}
