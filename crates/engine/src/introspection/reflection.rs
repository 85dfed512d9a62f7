//! A run as it stands, for its own agent to read.

use sakshi_appraisal::{Category, Mind};
use sakshi_model::{JudgedReport, Verdict};

use super::{Facts, SelfReports};
use crate::awareness;

const MOST_URGES: usize = 5;

/// A run at one moment. Making it changes nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Reflection {
    /// The mind, faded to that moment, with the self-reports that stand.
    pub mind: Mind,
    /// What its leading factors urge, in plain words, the strongest first.
    pub urges: Vec<&'static str>,
    /// The latest self-reports, those that were withdrawn too, oldest first.
    pub testimonies: Vec<JudgedReport>,
}

/// Another agent may have changed the tree since this run's last event, so all is reviewed again.
pub(crate) fn reflect(self_reports: &SelfReports, facts: &Facts<'_>) -> Reflection {
    let mut self_reports = self_reports.clone();
    self_reports.review(facts, &mut Verdict::default());
    let mind = self_reports.mind().unwrap_or(facts.mind).at(&facts.policy.appraisal, facts.at_ms);
    let mut urges = Vec::new();
    for (factor, _) in mind.factors().leading(facts.policy.appraisal.report.factors) {
        // A failing check stirs diligence too, whose urge is to go on.
        if mind.tone().valence < 0.0 && factor.category() == Category::Wholesome {
            continue;
        }
        urges.extend(awareness::urge(factor).filter(|urge| !urges.contains(urge)));
    }
    urges.truncate(MOST_URGES);
    Reflection { mind, urges, testimonies: self_reports.testimonies }
}
