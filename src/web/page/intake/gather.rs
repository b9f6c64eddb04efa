//! Files from a drop, a picker or a paste.

use futures::{StreamExt, stream::FuturesUnordered};
use js_sys::{Array, Promise, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::{
    lanes,
    tasks::{self, File, INTAKE},
};
use crate::{
    engine::Request,
    model::Input,
    web::{
        error::describe,
        page::{
            app::App,
            browser::{blob, pause},
            client::{Job, Purpose},
        },
    },
};

/// The page gets to draw after so many files.
const AT_A_TIME: usize = 500;
/// So many files and folders are being opened at once.
const IN_FLIGHT: usize = 128;

enum Opened {
    File(File),
    Folder(Vec<FileSystemEntry>),
    Failed { path: String, why: String },
}

fn file(blob: web_sys::Blob, path: &str) -> File {
    File {
        blob,
        input: Input {
            picked: !path.contains('/'),
            ..Input::picked(path)
        },
    }
}

/// The user's own files make the work worth saving, whatever else the drop holds.
fn start(app: App, files: impl Future<Output = Vec<File>> + 'static) {
    tasks::spawn(app, async move { lanes::read(app, files.await) });
    INTAKE.with_borrow_mut(|intake| intake.is_fetched = false);
}

pub fn chosen(app: App, list: &FileList) {
    // The list empties with its input.
    let chosen = Array::from(list);
    start(app, async move {
        let mut files = Vec::new();
        for picked in chosen.iter().map(web_sys::File::unchecked_from_js) {
            let in_folder = Reflect::get(&picked, &"webkitRelativePath".into())
                .ok()
                .and_then(|path| path.as_string());
            let path = in_folder
                .filter(|path| !path.is_empty())
                .unwrap_or_else(|| picked.name());
            files.push(file(picked.into(), &path));
            if files.len().is_multiple_of(AT_A_TIME) {
                pause(0).await;
            }
        }
        files
    });
}

/// A drop or a paste.
pub fn transferred(app: App, transfer: &DataTransfer) {
    // The items are gone after the first wait.
    let items = transfer.items();
    let entries: Vec<FileSystemEntry> = (0..items.length())
        .filter_map(|at| items.get(at)?.webkit_get_as_entry().ok()?)
        .collect();
    let text = transfer.get_data("text/plain").unwrap_or_default();
    // A spreadsheet puts a picture of its cells beside their text.
    let is_meant = |first: web_sys::File| text.is_empty() || !first.type_().starts_with("image/");
    if entries.iter().any(FileSystemEntry::is_directory) {
        start(app, walk(app, entries));
    } else if let Some(files) = transfer.files().filter(|files| files.get(0).is_some_and(is_meant)) {
        chosen(app, &files);
    } else if !text.trim().is_empty() {
        pasted(app, &text);
    }
}

pub fn pasted(app: App, text: &str) {
    let name = format!("paste {}", app.log.read_untracked().pastes + 1);
    let files = blob(&text.into(), "")
        .map(|blob| file(blob, &name))
        .into_iter()
        .collect();
    start(app, std::future::ready(files));
}

async fn walk(app: App, mut waiting: Vec<FileSystemEntry>) -> Vec<File> {
    let mut files = Vec::new();
    let mut opening = FuturesUnordered::new();
    loop {
        let room = IN_FLIGHT - opening.len();
        opening.extend(waiting.drain(waiting.len().saturating_sub(room)..).map(open));
        match opening.next().await {
            Some(Opened::File(file)) => files.push(file),
            Some(Opened::Folder(entries)) => {
                waiting.extend(entries.into_iter().filter(|entry| !entry.name().starts_with('.')))
            }
            Some(Opened::Failed { path, why }) => {
                drop(Job::new(Request::Unreadable { paths: vec![path], why }, Purpose::Background).send(app))
            }
            None => return files,
        }
    }
}

async fn open(entry: FileSystemEntry) -> Opened {
    let path = entry.full_path().trim_start_matches('/').to_owned();
    let opened = if entry.is_directory() {
        list(entry.unchecked_ref()).await.map(Opened::Folder)
    } else {
        let own: &FileSystemFileEntry = entry.unchecked_ref();
        let asked = Promise::new(&mut |resolve, reject| own.file_with_callback_and_callback(&resolve, &reject));
        JsFuture::from(asked)
            .await
            .map(|blob| Opened::File(file(blob.unchecked_into(), &path)))
    };
    opened.unwrap_or_else(|error| Opened::Failed {
        path,
        why: format!("The browser could not open it ({}).", describe(&error)),
    })
}

/// A folder's entries come a hundred at a time.
async fn list(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut entries = Vec::new();
    loop {
        let asked =
            Promise::new(&mut |resolve, reject| _ = reader.read_entries_with_callback_and_callback(&resolve, &reject));
        let more: Array = JsFuture::from(asked).await?.unchecked_into();
        if more.length() == 0 {
            return Ok(entries);
        }
        entries.extend(more.into_iter().map(FileSystemEntry::unchecked_from_js));
    }
}
