//! Notes to import and, after a NUL, a query that is also a converter's reply.
#![no_main]

use jiff::Timestamp;
use sakshi_fuzz::parts;
use sakshi_recall::ceremony::TaskBatch;
use sakshi_recall::{Format, ImportFile, ImportOptions, Query};
use sakshi_store::{Store, StoreError};

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [notes, words] = parts(text);
    let Ok(file) = ImportFile::parse("notes", notes, Format::of_text(notes), NOW) else { return };
    let mut store = Store::in_memory().unwrap();
    match store.import(None, file, ImportOptions::default()) {
        Err(StoreError::Refused(_)) => {}
        imported => imported.map(|_| read_back(&store, words)).unwrap(),
    }
});

fn read_back(store: &Store, words: &str) {
    let memories = store.memories(None).unwrap();
    memories.recall(&Query::new(words, NOW)).unwrap();

    let export = memories.export().unwrap();
    let lines: Vec<_> = export.iter().map(|it| serde_json::to_string(it).unwrap()).collect();
    ImportFile::parse("export", &lines.join("\n"), Format::JsonLines, NOW)
        .expect("an export is read");

    for batch in TaskBatch::pack(memories.survey(&[]).unwrap().tasks, 4).into_iter().take(1) {
        let tasks = batch.tasks().len();
        assert_eq!(batch.judge(words).len(), tasks);
    }
}
