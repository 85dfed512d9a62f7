//! Bounded retries of what fails in passing.

/// How an attempt failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure<E> {
    /// Another attempt may succeed. From [`retry`], it means that the attempts ran out.
    #[error(transparent)]
    Transient(E),
    /// Another attempt would not help.
    #[error(transparent)]
    Lasting(E),
}

/// Makes an attempt, and up to `retries` more while it fails transiently, without delay.
/// `attempt` is told how many went before it.
pub fn retry<T, E>(
    retries: u32,
    mut attempt: impl FnMut(u32) -> Result<T, Failure<E>>,
) -> Result<T, Failure<E>> {
    for failed in 0..retries {
        match attempt(failed) {
            Err(Failure::Transient(_)) => {}
            ended => return ended,
        }
    }
    attempt(retries)
}
