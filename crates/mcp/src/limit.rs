//! Input that ends at a message that is too long.
//!
//! Clients write a request's id last, so one that is skipped could not be answered, and its client
//! would wait. A closed connection is noticed at once.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

/// The longest memory, with every character escaped.
const LONGEST_MESSAGE: usize = 8 << 20;

/// Why the input was ended, once it has been. rmcp keeps an error of reading to itself.
pub(crate) type Refusal = Arc<OnceLock<String>>;

pub(crate) struct LimitedInput<R> {
    pub(crate) source: R,
    /// The bytes read since the last line break.
    pub(crate) in_line: usize,
    pub(crate) refusal: Refusal,
}

impl<R: AsyncRead + Unpin> AsyncRead for LimitedInput<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.in_line > LONGEST_MESSAGE {
            let most = LONGEST_MESSAGE >> 20;
            let cause = self.refusal.get_or_init(|| format!("a message is longer than {most} MiB"));
            return Poll::Ready(Err(io::Error::other(cause.clone())));
        }
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.source).poll_read(context, buffer))?;
        let new = &buffer.filled()[start..];
        let since_break = new.iter().rev().position(|byte| *byte == b'\n');
        self.in_line = since_break.unwrap_or(self.in_line + new.len());
        Poll::Ready(Ok(()))
    }
}
