//! The affect model's terms and the kinds of finding, so that the page need not repeat them.

use std::collections::BTreeMap;

use sakshi_appraisal::{Factor, Feeling, Grasping, Target};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Glossary {
    /// Factors and graspings.
    terms: BTreeMap<&'static str, Term>,
    feelings: BTreeMap<&'static str, Term>,
    findings: Vec<&'static sakshi_detectors::Kind>,
}

#[derive(Serialize)]
struct Term {
    plain: &'static str,
    sanskrit: &'static str,
    chinese: &'static str,
    meaning: &'static str,
    troubles: bool,
    antidote: Option<Factor>,
}

macro_rules! term {
    ($it:ident, $troubles:expr, $antidote:expr) => {
        Term {
            plain: $it.plain(),
            sanskrit: $it.sanskrit(),
            chinese: $it.chinese(),
            meaning: $it.meaning(),
            troubles: $troubles,
            antidote: $antidote,
        }
    };
}

impl Glossary {
    pub(crate) fn new() -> Self {
        let factors =
            Factor::ALL.map(|it| (it.id(), term!(it, it.antidote().is_some(), it.antidote())));
        let graspings = Grasping::ALL.map(|it| (Target::from(it).id(), term!(it, true, None)));
        Self {
            terms: factors.into_iter().chain(graspings).collect(),
            findings: sakshi_detectors::kinds().collect(),
            feelings: Feeling::ALL.map(|it| (it.id(), term!(it, false, None))).into(),
        }
    }
}
