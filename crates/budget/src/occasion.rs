//! What the caller knows and the kernel cannot.

use crate::Scope;

/// The circumstances of an evaluation. By default: `root`, no limit on rounds, and not quiet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occasion {
    /// Where an interruption is charged.
    pub scope: Scope,
    /// The iteration budget, which the caller counts down. The last round gets one level less effort.
    pub rounds_remaining: Option<u32>,
    /// The person is not to be disturbed now, whatever the stakes.
    pub quiet: bool,
    /// Each inner stream gets a scope of its own, under its parent's.
    pub partition: bool,
}

impl Occasion {
    /// Sets [`Occasion::scope`].
    #[must_use]
    pub fn with_scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Sets [`Occasion::rounds_remaining`].
    #[must_use]
    pub fn with_rounds_remaining(self, rounds: u32) -> Self {
        Self { rounds_remaining: Some(rounds), ..self }
    }

    /// Sets [`Occasion::quiet`].
    #[must_use]
    pub fn with_quiet(self, quiet: bool) -> Self {
        Self { quiet, ..self }
    }

    /// Sets [`Occasion::partition`].
    #[must_use]
    pub fn with_partition(self, partition: bool) -> Self {
        Self { partition, ..self }
    }
}
