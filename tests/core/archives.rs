use std::io::{Cursor, Write};

use flate2::{Compression, write::GzEncoder};
use perfdrop::{experiment::assemble::Fate, model::Status, report::Document};

use crate::support::*;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(files: &[File]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, path, &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(files: &[File]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive
            .start_file(path, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_gives_the_runs_of_its_folder() {
    let files = fixtures("");
    for archive in [
        tar(&files),
        gzip(&tar(&files)),
        zip(&files),
        zip(&[file("artifact.tgz", gzip(&tar(&files)))]),
    ] {
        assert_eq!(content(&read(archive)), content(&report(&files)));
    }
}

#[test]
fn gzip_members_follow_each_other() {
    let trace = &files("samples/pytorch")[0].1;
    assert_eq!(
        content(&read([gzip(&trace[..5000]), gzip(&trace[5000..])].concat())),
        content(&read(trace))
    );
}

#[test]
fn a_cut_archive_fails_and_marks_what_it_kept() {
    let trace = files("samples/pytorch");
    for archive in [gzip(&trace[0].1), tar(&trace), gzip(&tar(&trace)), zip(&trace)] {
        let mut report = Document::default();
        let log = add(&mut report, &[file("cut", &archive[..archive.len() * 2 / 3])]);
        assert!(
            log.iter()
                .any(|logged| matches!(&logged.fate, Fate::Failed(why) if why.contains("cut off"))),
            "{log:?}"
        );
        assert!(report.runs().iter().all(|run| run.status == Status::Incomplete));
    }
}

#[test]
fn a_cut_database_says_so() {
    let database = fixtures("nsys/export.sqlite").remove(0).1;
    assert!(failure("a.sqlite", &database[..database.len() / 2]).contains("cut off or corrupt"));
}

#[test]
fn deep_nesting_is_refused() {
    assert!(
        failure("a.gz", (0..6).fold(b"{\"x\": 1}".to_vec(), |bytes, _| gzip(&bytes)))
            .contains("nested more than 4 deep")
    );
}

#[test]
fn a_bomb_is_refused() {
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    let bomb = gzip(&[gzip(header.as_bytes()), gzip(&vec![0; 1 << 22]).repeat(4000)].concat());
    assert!(failure("bomb.tar.gz.gz", bomb).contains("expands more than 400 times"));
}
