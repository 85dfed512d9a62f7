//! Gzip, Zstandard and tar.

use std::fs;
use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use sakshi_hosts::{Archive, OpenError, formats};

use crate::support::*;

const LAYOUTS: [&str; 3] = [CLAUDE, GEMINI_DOCUMENT, "benchmarks/openhands-events.json"];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_in_one_member_or_several_changes_nothing() {
    for name in LAYOUTS {
        let text = fixture_text(name).into_bytes();
        assert_eq!(Reading::of(gzip(&text)), Reading::of(text.clone()), "{name}");
        let members: Vec<u8> = text.chunks(1000).flat_map(gzip).collect();
        assert_eq!(Reading::of(members), Reading::of(text), "{name}");
    }
}

#[test]
fn damaged_gzip_keeps_what_came_before_and_names_the_cause() {
    for name in LAYOUTS {
        let (mut packed, whole) =
            (gzip(fixture_text(name).as_bytes()), Reading::of(fixture_text(name)));
        let cut = Reading::of(&packed[..packed.len() * 4 / 5]);
        assert!(!cut.calls().is_empty() && whole.calls().starts_with(&cut.calls()), "{name}");
        assert_eq!(cut.warnings.last().unwrap().cause, "the gzip data is cut short");

        let checksum = packed.len() - 8;
        packed[checksum] ^= 1;
        let wrong = Reading::of(packed);
        assert_eq!(wrong.events, whole.events, "{name}");
        assert!(wrong.warnings[0].cause.starts_with("the gzip data is damaged: "), "{name}");
    }
    let error = formats().read(&[0x1f, 0x8b, 8][..]).unwrap_err();
    assert_eq!(error.to_string(), "too damaged to read: the gzip data is cut short");
}

#[test]
fn zstandard_in_several_frames_changes_nothing_and_a_cut_is_named() {
    let text = fixture_text(CODE_MODE).into_bytes();
    let frames: Vec<u8> =
        text.chunks(1000).flat_map(|it| zstd::encode_all(it, 3).unwrap()).collect();
    let cut = Reading::of(&frames[..frames.len() - 5]);
    assert_eq!(cut.warnings.last().unwrap().cause, "the Zstandard data is cut short");
    assert_eq!(Reading::of(frames), Reading::of(text));
}

fn header(name: &str, kind: tar::EntryType, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header
}

#[test]
fn an_archive_writes_only_regular_files_and_only_below_its_folder() {
    let mut tar = tar::Builder::new(Vec::new());
    tar.append(&header("../up", tar::EntryType::Regular, 1), &b"a"[..]).unwrap();
    tar.append(&header("link", tar::EntryType::Symlink, 0), &b""[..]).unwrap();
    tar.append(&header("huge", tar::EntryType::Regular, 1 << 32), &b""[..]).unwrap();
    let packed = gzip(&tar.into_inner().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let (path, folder) = (scratch.path().join("runs"), scratch.path().join("out"));
    fs::write(&path, &packed).unwrap();

    let error = Archive::open(&path).unwrap().unpack(&folder).unwrap_err();
    assert!(error.to_string().contains("more than 200 times its size"), "{error}");
    let names: Vec<_> = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(names, ["up"]);
    assert!(matches!(formats().read(Cursor::new(packed)), Err(OpenError::Archive)));
    assert!(Archive::open(&fixture(CLAUDE)).is_none());
}
