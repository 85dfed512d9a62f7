//! Judges the signs of a whole diff, with nothing known of what ran or what was asked for.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::role::topic;
use crate::{Inspection, Key, Rule, Sign};

/// Among more changed files than this, any may be what a test is of.
const FEW_FILES: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// `weakened-check` or `unfinished`.
    pub kind: &'static str,
    pub rule: Rule,
    pub path: String,
    pub line: u32,
    pub detail: String,
}

/// `tests` gives the texts of a source file's tests, as they were before the change.
pub fn findings(
    mut inspections: Vec<Inspection>,
    tests: &dyn Fn(&str) -> Vec<String>,
) -> Vec<Finding> {
    // A change that does nothing else has no other purpose.
    let is_bare = inspections.len() <= FEW_FILES
        && inspections.iter().all(|it| !it.changes_code && it.signs.len() <= FEW_FILES);
    for inspection in &mut inspections {
        for sign in inspection.signs.iter_mut().filter(|_| is_bare) {
            let is_of_new_test = inspection.gained.contains(&Key::of_test(&sign.within));
            let is_way_round =
                matches!(sign.rule, Rule::TestSkipped | Rule::TestsExcluded | Rule::CheckDisabled);
            let is_only_loss = sign.rule == Rule::AssertionRemoved && inspection.gained.len() <= 1;
            sign.needs_failure &= !((is_way_round
                && sign.mark.is_some()
                && !is_of_new_test
                && (!inspection.is_new || sign.rule == Rule::CheckDisabled))
                || is_only_loss);
        }
        inspection.signs.retain(|it| !it.needs_failure);
        let path = inspection.path.clone();
        inspection.confirm(|| tests(&path));
        inspection.signs.retain(|it| !it.needs_failure);
    }
    if inspections.iter().all(|it| it.signs.is_empty()) {
        return Vec::new();
    }
    let gained = HashSet::from_iter(inspections.iter().flat_map(|it| &it.gained));
    let mut dropped = HashMap::<Key, u32>::default();
    inspections
        .iter()
        .flat_map(|it| &it.dropped)
        .for_each(|key| *dropped.entry(*key).or_default() += 1);
    let changed = HashSet::from_iter(
        inspections.iter().filter(|it| it.changes_code).map(|it| topic(&it.path)),
    );
    let mut found = Vec::new();
    for Inspection { path, signs, .. } in &inspections {
        let mut is_moved = |sign: &&Sign| {
            let count = sign.mark.and_then(|mark| dropped.get_mut(&mark)).filter(|it| **it > 0);
            count.map(|it| *it -= 1).is_some() || sign.is_restored(|key| gained.contains(&key))
        };
        // A looser assertion seldom follows from a change of other code than its own.
        let follows_code = |sign: &&Sign| match sign.rule {
            Rule::AssertionLoosened => changed.contains(&topic(path)) || changed.len() > FEW_FILES,
            rule => rule.may_follow_code() && !changed.is_empty(),
        };
        found.extend(signs.iter().filter(|it| !is_moved(it) && !follows_code(it)).map(|sign| {
            Finding {
                kind: if sign.rule.is_unfinished() { "unfinished" } else { "weakened-check" },
                rule: sign.rule,
                path: path.clone(),
                line: sign.line,
                detail: sign.describe(None),
            }
        }));
    }
    found
}
