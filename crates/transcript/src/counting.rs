//! Counting and limiting the bytes that a reader gives.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// How many bytes have passed. Its owner can read or reset it while others hold the reader.
#[derive(Clone, Default)]
pub(crate) struct Count(Arc<AtomicU64>);

impl Count {
    pub(crate) fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn set(&self, bytes: u64) {
        self.0.store(bytes, Ordering::Relaxed);
    }
}

type Refusal = fn() -> io::Error;

pub(crate) struct CountingReader<R> {
    source: R,
    count: Count,
    limit: Option<(u64, Refusal)>,
}

impl<R> CountingReader<R> {
    pub(crate) fn new(source: R, count: &Count) -> Self {
        Self { source, count: count.clone(), limit: None }
    }

    /// Fails with `refusal` while the count is above `most`.
    pub(crate) fn up_to(self, most: u64, refusal: Refusal) -> Self {
        Self { limit: Some((most, refusal)), ..self }
    }
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((_, refusal)) = self.limit.filter(|(most, _)| self.count.get() > *most) {
            return Err(refusal());
        }
        let length = self.source.read(buffer)?;
        self.count.set(self.count.get() + length as u64);
        Ok(length)
    }
}
