//! Writes a file whole or not at all, and never over an input.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::Path,
};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::{
    find::Found,
    outcome::{Error, unless_closed},
};

const BUFFER: usize = 1 << 16;
const LONGEST_LINE: u64 = 1 << 20;

/// Opens a Markdown file of ours, which nothing else would tell from a person's notes. Readers do not see it.
pub const MARKDOWN_START: &str = "<!-- Written by perfdrop -->\n";

/// How our exports start: a report, a page, Markdown, a chart, and the tables as CSV and JSON Lines.
const OUR_STARTS: &[&str] = &[
    "{\"perfdrop\":",
    "<!doctype html><html lang=\"en\"><meta charset=",
    MARKDOWN_START,
    "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" aria-label=",
    "run_name,",
    "run,status,tag,",
    "run,type,time_percent,",
    "{\"run\":",
];

/// Takes the output out of the files to read. It may be there only as the result of an earlier export into a folder.
pub fn set_aside(output: &Path, files: &mut Vec<Found>) -> Result<(), Error> {
    let Ok(target) = Handle::from_path(output) else {
        return Ok(());
    };
    // Opening a named pipe would wait, and only a file of the same size can be the same file.
    let length = fs::metadata(output)?.len();
    let is_target = |(path, _): &mut Found| {
        let path = path.as_ref().ok().filter(|path| {
            path.metadata()
                .is_ok_and(|found| found.is_file() && found.len() == length)
        });
        path.is_some_and(|path| Handle::from_path(path).is_ok_and(|file| file == target))
    };
    for (_, input) in files.extract_if(.., is_target) {
        if input.picked || !is_our_export(output)? {
            return Err(Error::said(format!(
                "The output would overwrite the input {}. Choose another name.",
                input.path
            )));
        }
    }
    Ok(())
}

/// The shell leaves an empty file where it is about to write.
fn is_our_export(path: &Path) -> io::Result<bool> {
    let mut line = Vec::new();
    BufReader::new(File::open(path)?)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    Ok(line.is_empty() || OUR_STARTS.iter().any(|start| line.starts_with(start)) || is_our_run(&line))
}

/// Other programs write `{"dimensions": …, "metrics": …}` too, but not with a `status` as the last dimension.
fn is_our_run(line: &str) -> bool {
    let Some((dimensions, _)) = line.split_once("},\"metrics\":{") else {
        return false;
    };
    let last_key = dimensions.rsplit('"').nth(3);
    dimensions.starts_with("{\"dimensions\":{") && last_key == Some("status")
}

/// The file that `-o` names. Without one, or with `-`, the output goes to standard output.
pub fn file(option: Option<&Path>) -> Option<&Path> {
    option.filter(|path| path.as_os_str() != "-")
}

pub fn send(file: Option<&Path>, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    unless_closed(match file {
        Some(path) => write(path, content),
        None => buffered(io::stdout().lock(), content),
    })
}

/// Writes beside the file and then renames, so that a failure leaves the earlier file as it was.
fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A pipe or a device cannot be replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return buffered(File::create(path)?, content);
    }
    // Through a symbolic link, it is the file that is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let create = |path: &Path| File::create_new(path);
    let draft: NamedTempFile = tempfile::Builder::new()
        .prefix(".perfdrop")
        .make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    buffered(draft.as_file(), content)?;
    draft.persist(path)?;
    Ok(())
}

fn buffered(target: impl Write, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(BUFFER, target);
    content(&mut writer)?;
    writer.flush()
}
