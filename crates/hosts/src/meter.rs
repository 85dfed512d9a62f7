//! Counting and rationing the bytes that a reader gives.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

/// How many bytes have passed. Its owner can read or reset it while others hold the reader.
pub(crate) type Count = Rc<Cell<u64>>;

type Refusal = fn() -> io::Error;

pub(crate) struct Meter<R> {
    source: R,
    count: Count,
    ration: Option<(u64, Refusal)>,
}

impl<R> Meter<R> {
    pub(crate) fn new(source: R, count: &Count) -> Self {
        Self { source, count: Rc::clone(count), ration: None }
    }

    /// Fails with `refusal` while the count is above `most`.
    pub(crate) fn up_to(self, most: u64, refusal: Refusal) -> Self {
        Self { ration: Some((most, refusal)), ..self }
    }
}

impl<R: Read> Read for Meter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((_, refusal)) = self.ration.filter(|(most, _)| self.count.get() > *most) {
            return Err(refusal());
        }
        let length = self.source.read(buffer)?;
        self.count.set(self.count.get() + length as u64);
        Ok(length)
    }
}
