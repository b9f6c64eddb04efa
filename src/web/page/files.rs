//! Files from a drop, a picker, a paste or an address.

use js_sys::{Array, Promise};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, RequestInit, Response,
};

use super::{
    app::App,
    download,
    pool::{self, File},
};
use crate::{model::Input, web::describe};

fn input(path: &str) -> Input {
    Input {
        picked: !path.contains('/'),
        ..Input::picked(path)
    }
}

pub fn chosen(app: App, list: &FileList) {
    let file = |file: web_sys::File| {
        let in_folder = js_sys::Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string())
            .filter(|path| !path.is_empty());
        let path = in_folder.unwrap_or_else(|| file.name());
        (file.into(), input(&path))
    };
    pool::read(
        app,
        (0..list.length()).filter_map(|at| list.get(at)).map(file).collect(),
    );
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
    let files = transfer.files().filter(|files| {
        files
            .get(0)
            .is_some_and(|file| text.is_empty() || !file.type_().starts_with("image/"))
    });
    if entries.iter().any(FileSystemEntry::is_directory) {
        app.progress.set(Some((0.0, 0.0)));
        spawn_local(async move { pool::read(app, walk(app, entries).await) });
    } else if let Some(files) = files {
        chosen(app, &files);
    } else if !text.trim().is_empty() {
        pasted(app, &text);
    }
}

pub fn pasted(app: App, text: &str) {
    let earlier = app
        .log
        .with_untracked(|log| log.iter().filter(|logged| logged.path.starts_with("paste")).count());
    pool::read(
        app,
        download::blob(text.as_bytes(), "")
            .map(|blob| (blob, input(&format!("paste {}", earlier + 1))))
            .into_iter()
            .collect(),
    );
}

/// Level by level, with each level's requests in flight together.
async fn walk(app: App, mut level: Vec<FileSystemEntry>) -> Vec<File> {
    let mut files = Vec::new();
    while !level.is_empty() {
        let ask = |entry: FileSystemEntry| {
            let reader = entry
                .is_directory()
                .then(|| entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader());
            let path = entry.full_path().trim_start_matches('/').to_owned();
            let next = move || {
                JsFuture::from(Promise::new(&mut |resolve, reject| match &reader {
                    Some(reader) => drop(reader.read_entries_with_callback_and_callback(&resolve, &reject)),
                    None => entry
                        .unchecked_ref::<FileSystemFileEntry>()
                        .file_with_callback_and_callback(&resolve, &reject),
                }))
            };
            (path, next(), next)
        };
        for (path, mut asked, next) in level.drain(..).map(ask).collect::<Vec<_>>() {
            // A folder's entries come a hundred at a time.
            loop {
                match asked.await.map(JsCast::dyn_into::<Array>) {
                    Ok(Ok(entries)) if entries.length() > 0 => {
                        level.extend(
                            entries
                                .into_iter()
                                .map(FileSystemEntry::unchecked_from_js)
                                .filter(|entry| !entry.name().starts_with('.')),
                        );
                        asked = next();
                        continue;
                    }
                    Ok(Ok(_)) => {}
                    Ok(Err(file)) => files.push((file.unchecked_into(), input(&path))),
                    Err(error) => set_timeout(
                        move || app.fail(format!("{path}: The browser could not open it ({}).", describe(&error))),
                        Default::default(),
                    ),
                }
                break;
            }
        }
    }
    files
}

/// Without credentials or a referrer.
pub async fn fetched(url: &str, path: &str) -> Result<File, String> {
    let options = RequestInit::new();
    options.set_credentials(web_sys::RequestCredentials::Omit);
    options.set_referrer_policy(web_sys::ReferrerPolicy::NoReferrer);
    let blocked = |_| {
        format!(
            "{url} could not be downloaded. The host must be reachable over HTTPS, and allow other sites to read it (CORS), as GitHub Pages and raw gists do. Otherwise download the file, and drop it here."
        )
    };
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(url, &options))
        .await
        .map_err(blocked)?
        .unchecked_into();
    if !response.ok() {
        return Err(format!(
            "{url} could not be downloaded: the host answered {}. Check the address, and that the file is public.",
            response.status()
        ));
    }
    let blob = JsFuture::from(response.blob().map_err(blocked)?)
        .await
        .map_err(blocked)?;
    Ok((Blob::unchecked_from_js(blob), Input::picked(path)))
}
