//! Whether to keep a restriction on the candidates, or to lift it.

use libm::{expm1, log, log1p};

use crate::error::{InferenceError, Result};
use crate::evidence::log_sum;
use crate::{Belief, Evidence};

/// Log evidences this close, relative to their size, differ only by rounding.
const TIE: f64 = 16.0 * f64::EPSILON;

/// A set of candidates to work with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// Only the retained candidates.
    Restricted,
    /// All of them.
    Open,
}

/// One prior over every candidate, and the same prior restricted to some of them.
#[derive(Debug, Clone, PartialEq)]
pub struct Families {
    open: Belief,
    restricted: Belief,
    /// The prior among the others, if they have any weight.
    excluded: Option<Belief>,
    retained_weight: f64,
    excluded_weight: f64,
}

impl Families {
    /// The `retained` candidates must have some probability under `open`.
    pub fn new(open: Belief, retained: &[usize]) -> Result<Self> {
        let restricted = open.restricted_to(retained)?;
        let others: Vec<usize> = (0..open.states()).filter(|at| !retained.contains(at)).collect();
        let weight = |is_retained: bool| -> f64 {
            let members = open.support().filter(|(at, _)| retained.contains(at) == is_retained);
            members.map(|(_, probability)| probability).sum()
        };
        Ok(Self {
            restricted,
            excluded: open.restricted_to(&others).ok(),
            retained_weight: weight(true),
            excluded_weight: weight(false),
            open,
        })
    }

    /// A family's prior over all the candidates.
    pub fn prior(&self, family: Family) -> &Belief {
        match family {
            Family::Restricted => &self.restricted,
            Family::Open => &self.open,
        }
    }

    /// Weighs both families on the same evidence (equation 6). The open one wins just when the
    /// excluded candidates, on average, explain it better than the retained ones.
    pub fn compare(&self, evidence: &Evidence) -> Result<Comparison> {
        let retained = evidence.log_marginal(&self.restricted)?;
        let excluded = match &self.excluded {
            Some(prior) => evidence.log_marginal(prior)?,
            None => retained,
        };
        if retained.max(excluded) == f64::NEG_INFINITY {
            return Err(InferenceError::Impossible);
        }
        let lead = excluded - retained;
        let log_ratio = if lead.is_finite() && lead.abs() <= TIE * (1.0 + retained.abs()) {
            0.0
        } else if lead.abs() < 1.0 {
            // This form keeps the sign of a small lead.
            log1p(self.excluded_weight * expm1(lead))
        } else {
            log_sum(log(self.retained_weight), log(self.excluded_weight) + lead)
        };
        Ok(Comparison { log_ratio, open_wins: log_ratio != 0.0 && lead > 0.0 })
    }
}

/// How the two families fared on the same evidence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Comparison {
    log_ratio: f64,
    open_wins: bool,
}

impl Comparison {
    /// ln(Z_open / Z_restricted). It is infinite when every retained candidate is refuted.
    pub fn log_ratio(self) -> f64 {
        self.log_ratio
    }

    /// The family with more evidence. A tie retains the restriction.
    pub fn selected(self) -> Family {
        if self.open_wins { Family::Open } else { Family::Restricted }
    }

    /// What lifting the restriction gained, in nats: the log ratio, or 0 if that is negative.
    pub fn gain(self) -> f64 {
        self.log_ratio.max(0.0)
    }
}
