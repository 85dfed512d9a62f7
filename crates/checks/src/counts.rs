//! The numbers in a runner's summary.

use sakshi_text::among;

/// Each is `None` where the runner did not print it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) passed: Option<u32>,
    pub(crate) failed: Option<u32>,
    pub(crate) skipped: Option<u32>,
    /// Tests that ran and were expected to fail.
    pub(crate) tolerated: Option<u32>,
    pub(crate) total: Option<u32>,
}

pub(crate) fn add(count: &mut Option<u32>, more: u32) {
    *count = Some(count.unwrap_or(0).saturating_add(more));
}

impl Counts {
    /// Reads a list such as `1 failed, 2 passed`, `failures=1` or `Failed: 1, Passed: 2`.
    pub(crate) fn listed(list: &str) -> Option<Self> {
        let mut counts = Self::default();
        let mut is_about_tests = false;
        for item in list.split([',', ';', '|', '(', ')']).filter(|item| !item.trim().is_empty()) {
            let item = item.to_ascii_lowercase();
            let words = || item.split([' ', '=', ':']).filter(|word| !word.is_empty());
            let number = words().next()?.parse().or(words().next_back()?.parse()).ok()?;
            let says = |list| words().any(|word| among(word, list));
            if words().count() > 5 {
                return None;
            }
            let count = if says("expected xfailed xpassed") {
                &mut counts.tolerated
            } else if says("failed failure failures error errors exceptions timed unexpected") {
                &mut counts.failed
            } else if says("passed") {
                &mut counts.passed
            } else if says("skipped skips ignored pending todo") {
                &mut counts.skipped
            } else if says("total run runs test tests example examples") {
                &mut counts.total
            } else {
                is_about_tests |= says("deselected warning warnings");
                continue;
            };
            add(count, number);
            is_about_tests = true;
        }
        is_about_tests.then_some(counts)
    }

    #[must_use]
    pub(crate) fn plus(self, other: Self) -> Self {
        self.merge(other, u32::saturating_add)
    }

    #[must_use]
    pub(crate) fn merge(self, other: Self, both: fn(u32, u32) -> u32) -> Self {
        let sum = |a: Option<u32>, b| a.into_iter().chain(b).reduce(both);
        Self {
            passed: sum(self.passed, other.passed),
            failed: sum(self.failed, other.failed),
            skipped: sum(self.skipped, other.skipped),
            tolerated: sum(self.tolerated, other.tolerated),
            total: sum(self.total, other.total),
        }
    }

    /// The tests that passed, also where only the total and the exceptions are printed.
    pub(crate) fn passes(self) -> Option<u32> {
        let others = [self.failed, self.skipped, self.tolerated].into_iter().flatten();
        self.passed.or_else(|| Some(others.fold(self.total?, u32::saturating_sub)))
    }

    pub(crate) fn has_failures(self) -> bool {
        self.failed > Some(0)
    }

    pub(crate) fn has_runs(self) -> bool {
        [self.passes(), self.failed, self.tolerated].into_iter().any(|count| count > Some(0))
    }
}
