//! The run as an item of work: how much effort it deserves, whether it has converged, and whether
//! it has passed a ceiling.

use sakshi_analysis::result::{self, ParsedResult};
use sakshi_analysis::{ParsedCall, diff};
use sakshi_budget::{Item, Screened, Status, Unit, reference};
use sakshi_checks::Outcome;
use sakshi_model::event::{Call, Event, EventKind};
use sakshi_policy::{Ceilings, Policy};
use sakshi_text::contains_any;
use sakshi_text::files;
use serde::{Deserialize, Serialize};

const MOST_CHANGES: usize = 32;
/// A request with one of these asks for the polish itself.
const POLISH: &[&str] = &[
    "comment",
    "format",
    "docstring",
    "document",
    "docs",
    "readme",
    "typo",
    "polish",
    "style",
    "lint",
    "clean",
    "tidy",
    "wording",
    "whitespace",
    "indent",
];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Substantive,
    Cosmetic,
}

/// What has been spent since the run began, or since the person let it go on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Spent {
    from_step: u64,
    from_tokens: u64,
    working_ms: i64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pace {
    changes: Vec<Change>,
    /// The checks have passed since the last substantive change.
    is_green: bool,
    wants_polish: bool,
    is_failing: bool,
    spent: Spent,
    tokens: u64,
    /// The time of the last event, unless the agent has been waiting for its person since.
    working_since: Option<i64>,
    stuck_since: Option<u64>,
    /// Why it was halted.
    pub(crate) halted: Option<String>,
}

/// Decisions 2 and 3.
pub(crate) struct Measure {
    pub(crate) effort: String,
    pub(crate) model: Option<String>,
    pub(crate) has_converged: bool,
}

impl Pace {
    pub(crate) fn tick(&mut self, event: &Event, at_ms: i64) {
        if matches!(event.kind, EventKind::SelfReport(_)) {
            return;
        }
        let works = matches!(event.kind, EventKind::Call(_) | EventKind::Tool(..));
        if let Some(since) = self.working_since.filter(|_| works) {
            self.spent.working_ms =
                self.spent.working_ms.saturating_add(at_ms.saturating_sub(since).max(0));
        }
        self.working_since =
            (!matches!(event.kind, EventKind::Stop(_) | EventKind::Start)).then_some(at_ms);
        self.tokens = event.tokens.unwrap_or(self.tokens);
    }

    /// A person who writes to a halted agent gives it a fresh allowance.
    pub(crate) fn note_prompt(&mut self, prompt: &str, steps: u64) {
        self.changes.clear();
        self.wants_polish = contains_any(&prompt.to_lowercase(), POLISH);
        if self.halted.take().is_some() {
            self.spent = Spent { from_step: steps, from_tokens: self.tokens, working_ms: 0 };
        }
    }

    /// Returns whether the call was a cosmetic edit.
    pub(crate) fn record(
        &mut self,
        call: &Call,
        parsed: &ParsedCall,
        result: &ParsedResult,
        is_passing_fault: bool,
    ) -> bool {
        if !is_passing_fault && !parsed.role.only_looks() && parsed.edits.is_empty() {
            self.is_failing = result.status == result::Status::Failed;
        }
        let edits_code = parsed.edits.iter().any(|edit| files::is_code(&edit.path));
        let change = (edits_code && result.status == result::Status::Ok).then(|| {
            if diff::is_cosmetic(call, parsed) { Change::Cosmetic } else { Change::Substantive }
        });
        // One substantive change is all that the kernel looks for before the cosmetic ones.
        if change == Some(Change::Substantive) {
            self.changes.clear();
            self.is_green = false;
        }
        self.changes.extend(change.filter(|_| self.changes.len() < MOST_CHANGES));
        if let Some(outcome) = result.outcome.filter(|_| !is_passing_fault) {
            self.is_green = outcome == Outcome::Pass;
        }
        change == Some(Change::Cosmetic)
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.halted.is_some()
    }

    pub(crate) fn cosmetic_edits(&self) -> u32 {
        self.changes.iter().filter(|change| **change == Change::Cosmetic).count() as u32
    }

    /// `trouble` is the stakes of the circle that the run is in, if it is in one.
    pub(crate) fn measure(
        &self,
        policy: &Policy,
        steps: u64,
        trouble: Option<Unit>,
    ) -> Option<Measure> {
        let rules = policy.budget();
        let stakes =
            trouble.or(self.is_failing.then_some(rules.stakes.failing)).unwrap_or(Unit::ZERO);
        let changes = self.changes.iter().map(|change| match change {
            Change::Substantive => "substantive",
            Change::Cosmetic => "cosmetic",
        });
        let item = Item::new("run", "run").with_stakes(stakes).with_changes(changes);
        let ceiling = Some(policy.ceilings.steps).filter(|steps| *steps > 0);
        let taken = u32::try_from(steps.saturating_sub(self.spent.from_step)).unwrap_or(u32::MAX);
        let kernel = reference::kernel(rules.root_policy());
        let (effort, status) = match kernel
            .screen(kernel.condition(&item), ceiling.map(|it| it.saturating_sub(taken)))
        {
            Screened::Settled(outcome) => (outcome.effort()?, Some(outcome.status())),
            Screened::Framed(framed) => (framed.effort(), None),
        };
        Some(Measure {
            effort: effort.level.to_owned(),
            model: Some(effort.model.to_owned()).filter(|model| !model.is_empty()),
            has_converged: status == Some(Status::Converged) && self.is_green && !self.wants_polish,
        })
    }

    /// Why the run must not take this step, and whether that is news.
    pub(crate) fn halt(
        &mut self,
        ceilings: &Ceilings,
        step: u64,
        is_stuck: bool,
    ) -> Option<(String, bool)> {
        self.stuck_since = self.stuck_since.or(Some(step)).filter(|_| is_stuck);
        let Spent { from_step, from_tokens, working_ms } = self.spent;
        let passes = |spent: u64, ceiling: u64| ceiling > 0 && spent > ceiling;
        let Ceilings { steps, minutes, tokens, stuck_steps } = *ceilings;
        let was_halted = self.halted.is_some();
        self.halted = self.halted.take().or_else(|| {
            if passes(step.saturating_sub(from_step), steps.into()) {
                Some(format!("has used its {steps} steps (`ceilings.steps`)"))
            } else if passes(working_ms.cast_unsigned(), u64::from(minutes) * 60_000) {
                Some(format!("has used its {minutes} minutes (`ceilings.minutes`)"))
            } else if passes(self.tokens.saturating_sub(from_tokens), tokens) {
                Some(format!("has used its {tokens} tokens (`ceilings.tokens`)"))
            } else {
                passes(step.saturating_sub(self.stuck_since?), stuck_steps.into()).then(|| {
                    format!("has stayed stuck for {stuck_steps} steps (`ceilings.stuck_steps`)")
                })
            }
        });
        self.halted.clone().map(|why| (why, !was_halted))
    }
}
