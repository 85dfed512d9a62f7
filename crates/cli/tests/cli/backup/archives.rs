//! Files that are no sound backup.

use std::fs::{self, File};
use std::io::Read;

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::Value;

use super::{names, used};

type Entries = Vec<(String, Vec<u8>)>;

pub(super) fn unpack(file: &str) -> Entries {
    let mut tar = tar::Archive::new(GzDecoder::new(File::open(file).unwrap()));
    let read = |mut entry: tar::Entry<'_, _>| {
        let mut content = Vec::new();
        entry.read_to_end(&mut content).unwrap();
        (entry.path().unwrap().display().to_string(), content)
    };
    tar.entries().unwrap().map(|entry| read(entry.unwrap())).collect()
}

fn pack(entries: &Entries) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, content) in entries {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, &content[..]).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

pub(super) fn mentions(file: &str, words: &str) -> bool {
    unpack(file).iter().any(|(_, content)| String::from_utf8_lossy(content).contains(words))
}

#[test]
fn each_is_refused_with_its_cause_and_nothing_is_changed() {
    let sandbox = used();
    let file = sandbox.back_up(&[]);
    sandbox.keep("Made later", &[]);
    let (good, before) = (fs::read(&file).unwrap(), sandbox.view());
    let flipped = |at: usize| [&good[..at], &[!good[at]], &good[at + 1..]].concat();
    let changed = |change: &dyn Fn(&mut Entries)| {
        let mut entries = unpack(&file);
        change(&mut entries);
        pack(&entries)
    };
    let raised = |key: &str| {
        changed(&|entries| {
            let mut manifest: Value = serde_json::from_slice(&entries[0].1).unwrap();
            manifest[key] = 999.into();
            entries[0].1 = manifest.to_string().into();
        })
    };
    let (alien, damaged) = ("not a file that `sakshi backup` made", "cut short or damaged");
    for (place, (content, cause)) in [
        (Vec::new(), alien),
        (b"some notes".to_vec(), alien),
        (unpack(&file).pop().unwrap().1, alien),
        (changed(&|it| drop(it.remove(0))), alien),
        (good[..good.len() / 2].to_vec(), damaged),
        (good[..good.len() - 1].to_vec(), damaged),
        (flipped(good.len() / 2), damaged),
        (flipped(good.len() - 6), damaged),
        (changed(&|it| drop(it.pop())), damaged),
        (changed(&|it| it[1].1.truncate(9000)), damaged),
        (changed(&|it| it[1].1[8192..].fill(7)), damaged),
        (raised("schema"), "a newer sakshi"),
        (raised("format"), "a newer sakshi"),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.write("bad", content);
        let ran = sandbox.run(&["restore", "bad"]);
        let is_told = ran.stderr.contains("cannot restore bad") && ran.stderr.contains(cause);
        assert!(ran.code == Some(1) && is_told, "{place}: {ran}");
    }
    assert_eq!(sandbox.view(), before);
    assert!(!names(sandbox.sakshi_home()).iter().any(|name| name.starts_with("replaced")));
}

#[test]
fn an_entry_that_is_not_known_is_written_nowhere() {
    let sandbox = used();
    let mut entries = unpack(&sandbox.back_up(&[]));
    for name in ["later.json", "../../stray.json", "spool/../../../stray.json"] {
        entries.push((name.to_owned(), b"{}".to_vec()));
    }
    sandbox.write("more", pack(&entries));
    assert_eq!(sandbox.restore("more", &[])["spooled"], 0);
    assert!(!names(sandbox.sakshi_home()).iter().any(|name| name.ends_with(".json")));
}
