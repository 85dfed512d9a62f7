//! Snapshots as each version of the format wrote them. A new version needs a migration, and a sample
//! of its own: `SAKSHI_KEEP_STORE=1` writes the one that is missing.

use std::fs;
use std::path::Path;

use crate::scratch::Scratch;

const LATEST: u32 = 1;
const BEFORE: &str =
    "echo 'def mine(): pass' > wip.py; seq 99 > list.txt; chmod 640 wip.py list.txt";
const AFTER: &str = "rm wip.py; echo 100 >> list.txt; ln -s list.txt link";

#[test]
fn the_sample_of_every_version_opens_and_undoes() {
    let sample = |version| {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/{version}.db.zst"))
    };
    if std::env::var_os("SAKSHI_KEEP_STORE").is_some() && !sample(LATEST).exists() {
        let scratch = Scratch::new(BEFORE);
        scratch.snapshot();
        scratch.agent(AFTER);
        rusqlite::Connection::open(scratch.database())
            .unwrap()
            .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
            .unwrap();
        fs::write(
            sample(LATEST),
            zstd::encode_all(&*fs::read(scratch.database()).unwrap(), 19).unwrap(),
        )
        .unwrap();
    }
    for version in 1..=LATEST {
        let scratch = Scratch::new(BEFORE);
        let before = scratch.files();
        scratch.sh(AFTER);
        drop(scratch.open());
        fs::remove_file(scratch.database().with_extension("db-wal")).unwrap();
        fs::write(
            scratch.database(),
            zstd::decode_all(&*fs::read(sample(version)).unwrap()).unwrap(),
        )
        .unwrap();

        assert_eq!(scratch.undo(None).files[0].path, "wip.py");
        let first = scratch.open().snapshots(Some("run")).unwrap().pop().unwrap();
        scratch.undo(Some(&first.id));
        assert_eq!(scratch.files(), before);
    }
}
