//! The files under the paths that the user gave.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use rayon::prelude::*;

use crate::model::{Input, compare_paths};

/// A file to read, or why a path could not be listed.
pub type Found = (io::Result<PathBuf>, Input);

/// Names each file by its path under the folder that holds all that was asked for, as a drop on the page would.
pub fn find(paths: &[PathBuf], own_keys: bool) -> Vec<Found> {
    let resolved = |path: &PathBuf| {
        if path.file_name().is_none() {
            path.canonicalize()
        } else {
            std::path::absolute(path)
        }
        .unwrap_or_else(|_| path.clone())
    };
    let roots = paths
        .iter()
        .filter(|path| *path != Path::new("-"))
        .map(resolved)
        .collect_vec();
    let holds_all = |folder: &&Path| roots.iter().all(|root| root.starts_with(folder));
    let base = roots
        .first()
        .and_then(|first| first.ancestors().skip(1).find(holds_all))
        .unwrap_or(Path::new("/"));
    let text = |path: &Path| {
        path.iter()
            .map(|step| step.to_string_lossy())
            .filter(|step| !matches!(&**step, "/" | ".."))
            .join("/")
    };
    let above = text(base);
    let input = |path: &Path, picked: bool| Input {
        path: text(path.strip_prefix(base).unwrap_or(path)),
        above: above.clone(),
        picked,
        own_keys,
    };
    let walked = roots.iter().filter_map(|root| root.canonicalize().ok()).collect_vec();
    let under = |root: &PathBuf| {
        if root.is_dir() {
            walk(root, &walked, &input)
        } else {
            vec![(Ok(root.clone()), input(root, true))]
        }
    };
    let piped = (roots.len() < paths.len()).then(|| {
        (
            Ok("-".into()),
            Input {
                own_keys,
                ..Input::picked("standard input")
            },
        )
    });
    let mut found = piped.into_iter().chain(roots.iter().flat_map(under)).collect_vec();
    // The report puts files in this order anyway, but on one core.
    found.par_sort_by(|(_, a), (_, b)| compare_paths(&a.path, &b.path));
    found
}

/// A link is followed unless it leads into or above what is walked anyway: `latest` is not one more repeat.
fn walk(folder: &Path, walked: &[PathBuf], input: &(impl Fn(&Path, bool) -> Input + Sync)) -> Vec<Found> {
    let listed = fs::read_dir(folder).and_then(|entries| {
        entries
            .map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))))
            .collect()
    });
    let entries: Vec<(PathBuf, fs::FileType)> = match listed {
        Ok(entries) => entries,
        Err(error) => return vec![(Err(error), input(folder, false))],
    };
    let under = |(path, kind): (PathBuf, fs::FileType)| {
        let is_new = |target: &PathBuf| {
            !walked
                .iter()
                .any(|root| target.starts_with(root) || root.starts_with(target))
        };
        match kind
            .is_symlink()
            .then(|| path.canonicalize().ok().filter(is_new))
            .flatten()
        {
            _ if path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) =>
            {
                Vec::new()
            }
            Some(target) if target.is_dir() => walk(&path, &[walked, &[target]].concat(), input),
            None if kind.is_dir() => walk(&path, walked, input),
            target if kind.is_file() || target.as_ref().is_some_and(|target| target.is_file()) => {
                vec![(Ok(path.clone()), input(&path, false))]
            }
            _ => Vec::new(),
        }
    };
    entries.into_par_iter().flat_map_iter(under).collect()
}
