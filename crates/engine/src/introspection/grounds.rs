//! How much of the nature that an impression claims the record bears out.

use sakshi_appraisal::{Gate, Outcome};
use sakshi_evidence::finish::{self, ClaimStatus};
use sakshi_evidence::unproven::Unproven;
use sakshi_language::statement::{Claim, Extent, Statement};
use sakshi_model::Support;
use sakshi_model::event::Impression;

use super::Facts;

const SHORT_OF_A_CHECK: &str = "only a check that passed on the code as it is verifies that";

/// The nature that is granted, and why it is less than was claimed.
pub(super) fn grant(
    impression: &Impression,
    words: &str,
    facts: &Facts<'_>,
) -> (Support, Option<String>) {
    let (most, why) = ceiling(impression, words, facts);
    if impression.nature <= most { (impression.nature, None) } else { (most, Some(why)) }
}

fn ceiling(impression: &Impression, words: &str, facts: &Facts<'_>) -> (Support, String) {
    let mut claims = Statement::read(words).claims;
    let is_first_hand = matches!(impression.gate, Gate::Tongue | Gate::Body);
    if claims.is_empty() {
        let short_of = |why: &str| (Support::Inferred, why.to_owned());
        match impression.outcome {
            _ if !is_first_hand => return short_of("reading or being told verifies nothing"),
            Outcome::Adverse if facts.record.checked(facts.scope).any(|it| it.is_failing()) => {
                return (Support::Verified, String::new());
            }
            Outcome::Adverse => return short_of("no check on record is failing"),
            Outcome::Favorable | Outcome::Neutral => {
                claims.push(Claim { extent: Extent::Some, ..Claim::of_all(None) })
            }
        }
    }
    let judge = |claim: &Claim| match finish::status(claim, facts.record, facts.scope) {
        ClaimStatus::Supported(support) => (support, SHORT_OF_A_CHECK.to_owned()),
        ClaimStatus::Open(unproven) | ClaimStatus::False(unproven) => {
            // An inference needs no check, and falls only to one that fails.
            let stands = impression.nature == Support::Inferred
                && !matches!(unproven, Unproven::Failed { .. });
            (if stands { Support::Inferred } else { Support::Assumed }, unproven.describe())
        }
    };
    let weakest = claims.iter().map(judge).min_by_key(|(support, _)| *support);
    weakest.unwrap_or((Support::Assumed, SHORT_OF_A_CHECK.to_owned()))
}
