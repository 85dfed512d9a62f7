//! Memories through the public API.
#![cfg(test)]

mod keeping;
mod recall;
mod team;

use std::time::Duration;

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_recall::{
    Author, Change, Format, ImportFile, ImportOptions, Memory, Query, Recalled, Remembered,
};
use sakshi_store::Store;
use sakshi_store::memory::Memories;

const NOW: Timestamp = Timestamp::constant(1_780_000_000, 0);

/// A store, and the project that is worked in.
struct Fixture {
    folder: tempfile::TempDir,
    store: Store,
    project: Project,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Duration::from_secs(5)).unwrap();
        Self { folder, store, project: Project::named("shop") }
    }

    /// One whose memories have their positions as ids.
    fn with<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Self {
        let mut fixture = Self::new();
        let line = |(id, text): (usize, T)| serde_json::json!({"id": id, "text": text.as_ref()});
        fixture.import(
            &texts
                .into_iter()
                .enumerate()
                .map(line)
                .map(|it| format!("{it}\n"))
                .collect::<String>(),
        );
        fixture
    }

    fn import(&mut self, lines: &str) {
        let batch = ImportFile::parse("notes", lines, Format::JsonLines, NOW).unwrap();
        self.store.import(Some(&self.project), batch, ImportOptions::default()).unwrap();
    }

    fn offer(&mut self, memory: Memory) -> Remembered {
        self.store.write(|writer| writer.remember(Some(&self.project), memory)).unwrap()
    }

    fn revise(&mut self, id: &str, change: Change) -> Memory {
        self.store.write(|writer| writer.revise(Some(&self.project), id, [change], NOW)).unwrap()
    }

    fn forget(&mut self, id: &str) {
        self.store.forget(Some(&self.project), id).unwrap();
    }

    fn memories(&self) -> Memories<'_> {
        self.store.memories(Some(&self.project)).unwrap()
    }

    fn recall(&self, text: &str) -> Recalled {
        self.memories().recall(&Query::new(text, NOW)).unwrap()
    }

    /// The ids of the hits, with spaces between them.
    fn found(&self, text: &str) -> String {
        ids(self.recall(text).hits.into_iter().map(|hit| hit.memory))
    }

    /// The database and its log.
    fn bytes(&self) -> Vec<u8> {
        let read = |name| std::fs::read(self.folder.path().join(name)).unwrap();
        [read("sakshi.db"), read("sakshi.db-wal")].concat()
    }

    fn holds(&self, word: &str) -> bool {
        String::from_utf8_lossy(&self.bytes()).contains(word)
    }
}

fn ids(memories: impl IntoIterator<Item = Memory>) -> String {
    memories.into_iter().map(|memory| memory.id).collect::<Vec<_>>().join(" ")
}

fn note(id: &str, text: &str, author: Author) -> Memory {
    let mut memory = Memory::new(text, author, NOW);
    memory.id = id.to_owned();
    memory
}
