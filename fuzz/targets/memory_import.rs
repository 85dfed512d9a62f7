//! Notes to import and, after a NUL, a query that is also a converter's reply.
#![no_main]

use std::cell::RefCell;
use std::time::Duration;

use jiff::Timestamp;
use sakshi_fuzz::{parts, scratch};
use sakshi_store::memory::ceremony::Parcel;
use sakshi_store::memory::{Batch, Format, ImportOptions, Query};
use sakshi_store::{Store, StoreError, Writer};

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

thread_local! {
    static STORE: RefCell<Store> = Store::open(scratch(), Duration::ZERO).unwrap().into();
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [notes, words] = parts(text);
    let Ok(batch) = Batch::parse("notes", notes, Format::of_text(notes), NOW) else { return };
    // Every transaction fails, so each input meets an empty store.
    let outcome: Result<(), _> = STORE.with_borrow_mut(|store| {
        store.write(|writer| {
            writer.import(None, batch, ImportOptions::default())?;
            read_back(writer, words);
            Err(StoreError::Refused("done".into()))
        })
    });
    assert!(matches!(outcome, Err(StoreError::Refused(_))), "{outcome:?}");
});

fn read_back(writer: &Writer<'_>, words: &str) {
    let memories = writer.memories(None).unwrap();
    memories.recall(&Query::new(words, NOW)).unwrap();

    let export = memories.export().unwrap();
    let lines: Vec<_> = export.iter().map(|it| serde_json::to_string(it).unwrap()).collect();
    Batch::parse("export", &lines.join("\n"), Format::JsonLines, NOW).expect("an export is read");

    for parcel in Parcel::pack(memories.survey(&[]).unwrap().tasks, 4).into_iter().take(1) {
        let tasks = parcel.tasks().len();
        assert_eq!(parcel.judge(words).len(), tasks);
    }
}
