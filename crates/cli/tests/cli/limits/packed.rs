//! Small files that unpack to a great deal.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::EntryType;

use super::MIB;
use crate::sandbox::{RED, Ran, Sandbox};

const OVERGROWN: &str = "more than 200 times its size plus 64 MiB";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `start` and so many mebibytes of `filler`, at about a thousandth of the size.
fn bomb(start: &[u8], filler: u8, mebibytes: usize) -> Vec<u8> {
    [gzip(start), gzip(&vec![filler; MIB]).repeat(mebibytes)].concat()
}

fn header(name: &str, kind: EntryType, size: usize) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_path(name).unwrap();
    header.set_entry_type(kind);
    header.set_size(size as u64);
    header.set_cksum();
    header
}

fn archive<'a>(members: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in members {
        tar.append_data(&mut header("a", EntryType::Regular, content.len()), name, content)
            .unwrap();
    }
    gzip(&tar.into_inner().unwrap())
}

fn review(name: &str, bytes: &[u8]) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write(name, bytes);
    println!("{name} has {} KiB", bytes.len() >> 10);
    sandbox.capped(&["review", name, "--json"], "")
}

#[test]
fn what_a_header_declares_is_not_believed() {
    for (name, kind, limit) in [
        ("file.tgz", EntryType::Regular, OVERGROWN),
        ("name.tgz", EntryType::GNULongName, "headers are larger than 1 MiB"),
        ("link.tgz", EntryType::GNULongLink, "headers are larger than 1 MiB"),
        ("pax.tgz", EntryType::XHeader, "headers are larger than 1 MiB"),
    ] {
        review(name, &bomb(header("a", kind, 4096 * MIB).as_bytes(), b'a', 4096)).names(1, limit);
    }
    let deep = archive([("a/".repeat(1000) + "run.jsonl", RED.as_bytes())]);
    review("deep.tgz", &deep).names(1, "more than 64 folders deep");
}

#[test]
fn a_large_member_is_not_taken_for_headers() {
    let run = format!("{RED}\n{}\n{RED}\n", " ".repeat(3 * MIB));
    let packed = gzip(run.as_bytes());
    let members = [("a.jsonl".into(), run.as_bytes()), ("b.gz".into(), &packed[..])];
    let runs = review("large.tgz", &archive(members)).ok().json_lines();
    assert_eq!(runs.iter().map(|run| &run["steps"]).collect::<Vec<_>>(), [2, 2]);
}

#[test]
#[ignore = "unpacks hundreds of megabytes"]
fn a_bomb_is_read_only_up_to_its_room() {
    let line = review("line.gz", &bomb(format!("{RED}\n").as_bytes(), b'x', 10 << 10));
    line.names(0, OVERGROWN);
    assert_eq!(line.json_lines()[0]["steps"], 1);
    review("brackets.gz", &bomb(br#"{"trajectory":"#, b'[', 10 << 10)).names(1, OVERGROWN);

    // Each member would be within a room of its own.
    let inner = bomb(format!("{RED}\n").as_bytes(), b'x', 20);
    let members = (0..500).map(|n| (format!("{n}.gz"), &inner[..]));
    review("nested.tgz", &archive(members)).names(1, OVERGROWN);

    let folders = (0..1000).map(|n| (format!("{n}/{}a", "a/".repeat(40)), &b""[..]));
    review("folders.tgz", &archive(folders)).names(1, OVERGROWN);
}
