//! What holds for a transcript in any format.

use std::io::{self, Cursor, Read};

use sakshi_hosts::{Item, formats};
use sakshi_model::event::Event;

/// Reads a file twice. How its bytes arrive makes no difference, and each event can be written as
/// an event line and read again.
pub fn check(bytes: &[u8]) {
    let whole = entries(Cursor::new(bytes.to_vec()));
    // A gzip decoder loses what it has unpacked in the call that meets damage.
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        assert_eq!(whole, entries(Trickle(Cursor::new(bytes.to_vec()))));
    }
    for entry in whole.iter().flatten() {
        if let Item::Event(event) = entry {
            let line = serde_json::to_string(event).unwrap();
            let again = Event::from_json(&line).unwrap_or_else(|error| panic!("{error}: {line}"));
            assert_eq!(again.map(|it| serde_json::to_string(&it).unwrap()), Some(line));
        }
    }
}

fn entries(source: impl Read + Send + 'static) -> Result<Vec<Item>, String> {
    formats().read(source).map(Iterator::collect).map_err(|error| error.to_string())
}

/// A pipe that gives a few bytes at a time.
struct Trickle<R>(R);

impl<R: Read> Read for Trickle<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(13).read(buffer)
    }
}
