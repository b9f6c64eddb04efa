//! The report in a URL's fragment: `r`, the format version and a dot, then its JSON in zlib, whose checksum shows a cut, in URL-safe base 64.

use std::io::{Read, Write};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};

pub use super::error::MAX_UNPACKED;
use super::{Document, Error, file};

/// Slack and Outlook cut longer links.
pub const COMFORTABLE: usize = 4_000;
/// Firefox opens no longer address.
pub const LONGEST: usize = 1_000_000;

/// The fragment for a report that `share` has prepared; `None` if no browser could open it.
pub fn encode(document: &Document) -> Option<String> {
    let json = Some(file::encode(document)).filter(|json| json.len() <= MAX_UNPACKED)?;
    let mut encoder = ZlibEncoder::new(
        Vec::new(),
        if json.len() < 1 << 18 {
            Compression::best()
        } else {
            Compression::fast()
        },
    );
    // The flush gives the digits at the end a code table of their own.
    let (text, digits) = json.split_at(json.iter().rposition(|byte| *byte == b'"').unwrap_or(0));
    encoder
        .write_all(text)
        .and_then(|()| encoder.flush())
        .and_then(|()| encoder.write_all(digits))
        .ok()?;
    let packed = encoder.finish().ok()?;
    Some(format!("r{}.{}", file::VERSION, URL_SAFE_NO_PAD.encode(packed))).filter(|fragment| fragment.len() <= LONGEST)
}

/// Whether a fragment claims to hold a report.
pub fn is_report(fragment: &str) -> bool {
    matches!(fragment.as_bytes(), [b'r', b'0'..=b'9', ..])
}

/// The fragment of a link to a report, whether the text is the whole address or the fragment alone.
pub fn fragment_in(text: &str) -> Option<&str> {
    let text = text.trim();
    let fragment = text.rsplit_once('#').map_or(text, |(_, fragment)| fragment);
    (!text.starts_with('{') && is_report(fragment)).then_some(fragment)
}

pub fn decode(fragment: &str) -> Result<Document, Error> {
    let (version, data) = fragment
        .strip_prefix('r')
        .and_then(|rest| rest.split_once('.'))
        .ok_or(Error::Damaged)?;
    match version.parse() {
        Ok(1..=file::VERSION) => {}
        Ok(version) if version > file::VERSION => return Err(Error::Newer(version)),
        _ => return Err(Error::Damaged),
    }
    // A sentence's punctuation often sticks to a pasted link.
    let packed = URL_SAFE_NO_PAD
        .decode(data.trim_end_matches(['.', ',', ')', '>']))
        .map_err(|_| Error::Damaged)?;
    let mut json = Vec::new();
    ZlibDecoder::new(&packed[..])
        .take(MAX_UNPACKED as u64 + 1)
        .read_to_end(&mut json)
        .map_err(|_| Error::Damaged)?;
    if json.len() > MAX_UNPACKED {
        Err(Error::TooLarge)
    } else {
        file::decode(&json)
    }
}

/// For `#src=`: GitHub's own pages cannot be read by another site, but their raw files can.
pub fn raw_address(url: &str) -> String {
    match url
        .strip_prefix("https://github.com/")
        .map(|path| path.splitn(4, '/').collect::<Vec<_>>())
        .as_deref()
    {
        Some([owner, repository, "blob" | "raw", rest]) => {
            format!("https://raw.githubusercontent.com/{owner}/{repository}/{rest}")
        }
        _ => url.into(),
    }
}

/// Names downloaded files by their paths below the folder that they share, without host or query.
pub fn source_paths(urls: &[String]) -> Vec<String> {
    let path = |url: &str| {
        url.split('?')
            .next()
            .unwrap_or(url)
            .split('/')
            .skip(if url.contains("://") { 3 } else { 0 })
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let paths: Vec<Vec<String>> = urls.iter().map(|url| path(url)).collect();
    let shared = (0..)
        .take_while(|&at| paths.iter().all(|path| path.len() > at + 1 && path[at] == paths[0][at]) && !paths.is_empty())
        .count();
    paths.iter().map(|path| path[shared..].join("/")).collect()
}
