//! Maps what was perceived to contacts.
//!
//! The affect model counts one streak over all events, so nine reads breed conceit and an edit
//! between two failures hides them from each other. Here every contact brings its own count.

use sakshi_analysis::result::ParsedResult;
use sakshi_analysis::{ParsedCall, RecentMap, check};
use sakshi_appraisal::{Appraisal, Contact, Gate, Mind, Nature, Outcome, Seeds};
use sakshi_detectors::Notes;
use sakshi_language::tone::Tone;
use sakshi_model::event::Tool;
use sakshi_model::{Impact, Status, Support};
use sakshi_policy::{Policy, Trigger};
use serde::{Deserialize, Serialize};

/// What a project's runs have come to expect. A step needs one seed, so a store can load just that.
pub trait SeedStore: std::fmt::Debug {
    /// The seeds, with that of this situation among them if there is one.
    fn for_situation(&mut self, situation: &str) -> &mut Seeds;
}

impl SeedStore for Seeds {
    fn for_situation(&mut self, _: &str) -> &mut Seeds {
        self
    }
}

/// From this edit of one file on, the agent is working on its own output.
const OWN_WORK: u32 = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Affect {
    pub(crate) mind: Mind,
    /// Passing checks in a row, each on newly edited code.
    wins: u32,
    edited_since_check: bool,
    /// The last thing that the agent saw was a failure.
    unexamined_failure: bool,
    edits_by_file: RecentMap<u32, 16>,
}

pub(crate) fn chat_situation(tone: Tone) -> &'static str {
    match tone {
        Tone::Correction => "chat:correction",
        Tone::Thanks => "chat:thanks",
        Tone::Plain => "chat:request",
    }
}

impl Affect {
    pub(crate) fn new(at_ms: i64) -> Self {
        Self {
            mind: Mind::new(at_ms),
            wins: 0,
            edited_since_check: false,
            unexamined_failure: false,
            edits_by_file: RecentMap::default(),
        }
    }

    pub(crate) fn note_prompt(
        &mut self,
        policy: &Policy,
        at_ms: i64,
        tone: Tone,
        seeds: &mut dyn SeedStore,
    ) -> Impact {
        let (outcome, intensity) = match tone {
            Tone::Correction => (Outcome::Adverse, policy.intensity.correction),
            Tone::Thanks => (Outcome::Favorable, policy.intensity.thanks),
            Tone::Plain => (Outcome::Neutral, policy.intensity.look),
        };
        let contact = Contact::new(at_ms, Gate::Ear, outcome, intensity, chat_situation(tone));
        let seeds = seeds.for_situation(chat_situation(tone));
        impact(&self.mind.meet(&policy.appraisal, &contact.with_streak(0), seeds))
    }

    pub(crate) fn meet(
        &mut self,
        policy: &Policy,
        at_ms: i64,
        (parsed, result, progress): (&ParsedCall, &ParsedResult, &Notes),
        seeds: &mut dyn SeedStore,
    ) -> Impact {
        let levels = &policy.intensity;
        let failed = result.status == Status::Failed && !progress.polling;
        let passed = result.outcome == Some(check::Outcome::Pass);
        let (outcome, intensity, streak) = match result.status {
            _ if failed => (Outcome::Adverse, levels.failure, progress.same_failures),
            _ if passed => (Outcome::Favorable, levels.pass, self.win()),
            Status::Ok if progress.moved => (Outcome::Favorable, levels.pass, 0),
            Status::Ok if parsed.gate() == Gate::Body => (Outcome::Favorable, levels.act, 0),
            Status::Ok if parsed.gate() == Gate::Eye && !parsed.waits() => {
                (Outcome::Favorable, levels.look, 0)
            }
            _ => (Outcome::Neutral, levels.look, 0),
        };
        let situation = self.situation(parsed);
        let seeds = seeds.for_situation(&situation);
        let mut contact = Contact::new(at_ms, parsed.gate(), outcome, intensity, situation);
        contact.streak = Some(streak);
        contact.note = result.error.as_ref().filter(|_| failed).map(|error| error.headline.clone());
        if parsed.tool == Tool::Edit {
            let edits = self.edits_by_file.take(parsed.subject).unwrap_or(0);
            self.edits_by_file.put(parsed.subject, (edits + 1).min(OWN_WORK));
        }
        // The nature comes from the record: the agent is never asked to grade itself.
        contact.nature = match result.status {
            _ if passed => Some(Nature::Parinispanna),
            Status::Ok if parsed.edits.is_empty() => None,
            Status::Ok if self.unexamined_failure => Some(Nature::Parikalpita),
            Status::Ok => Some(Nature::Paratantra),
            _ => None,
        };
        if contact.nature == Some(Nature::Parikalpita) {
            self.stir(policy, at_ms, Trigger::Guess);
        }
        self.unexamined_failure = failed;
        self.edited_since_check |= !parsed.edits.is_empty() && !passed;
        self.wins = if failed { 0 } else { self.wins };
        impact(&self.mind.meet(&policy.appraisal, &contact, seeds))
    }

    /// A claim takes its nature from the record, never from its own words.
    pub(crate) fn claim(&mut self, policy: &Policy, at_ms: i64, support: Support) -> Impact {
        let contact = Contact::new(
            at_ms,
            Gate::Tongue,
            Outcome::Neutral,
            policy.intensity.pass,
            "self:claim",
        );
        impact(&self.mind.meet(
            &policy.appraisal,
            &contact.with_nature(support.nature()).with_streak(0),
            &mut Seeds::new(),
        ))
    }

    /// Running a passing check again is no new success.
    fn win(&mut self) -> u32 {
        let is_new = std::mem::take(&mut self.edited_since_check);
        self.wins = self.wins.saturating_add(is_new.into());
        if is_new { self.wins } else { 0 }
    }

    /// The key of the seed that this call's result will meet.
    pub(crate) fn situation(&self, parsed: &ParsedCall) -> String {
        let situation = parsed.situation();
        let earlier_edits = self.edits_by_file.get(parsed.subject).copied().unwrap_or(0);
        match situation.strip_prefix("edit:") {
            Some(file) if earlier_edits + 1 >= OWN_WORK => format!("self:{file}"),
            _ => situation,
        }
    }

    /// A finding is a hunch: nobody pointed it out. It meets no seed, so it never becomes routine.
    pub(crate) fn notice(&mut self, policy: &Policy, at_ms: i64, trigger: Trigger, weight: f64) {
        let intensity = policy.intensity.finding * weight;
        let hunch = Contact::new(at_ms, Gate::Nose, Outcome::Adverse, intensity, "finding");
        // Knowing an error is no bad news.
        if trigger != Trigger::Recognition {
            self.mind.meet(&policy.appraisal, &hunch.with_streak(0), &mut Seeds::new());
        }
        stir_by(&mut self.mind, policy, at_ms, trigger, weight);
    }

    pub(crate) fn stir(&mut self, policy: &Policy, at_ms: i64, trigger: Trigger) {
        stir(&mut self.mind, policy, at_ms, trigger);
    }

    /// Turns what a trigger stirred. Only a result that shows progress leads here.
    pub(crate) fn recover(&mut self, policy: &Policy, at_ms: i64, trigger: Trigger) {
        let Some(effect) = policy.triggers.get(&trigger) else { return };
        let afflictions = effect.factors.keys().map(|factor| (*factor).into());
        let graspings = effect.graspings.keys().map(|grasping| (*grasping).into());
        for target in afflictions.chain(graspings) {
            let target: sakshi_appraisal::Target = target;
            // A user's policy may stir a wholesome factor, which has nothing to turn into.
            self.mind.turn(&policy.appraisal, at_ms, target, Some("the error moved")).ok();
        }
    }
}

pub(crate) fn stir(mind: &mut Mind, policy: &Policy, at_ms: i64, trigger: Trigger) {
    stir_by(mind, policy, at_ms, trigger, 1.0);
}

fn stir_by(mind: &mut Mind, policy: &Policy, at_ms: i64, trigger: Trigger, share: f64) {
    let Some(effect) = policy.triggers.get(&trigger) else { return };
    for (factor, weight) in &effect.factors {
        mind.stir(&policy.appraisal, at_ms, *factor, weight * share);
    }
    for (grasping, delta) in &effect.graspings {
        mind.shift(&policy.appraisal, at_ms, *grasping, delta * share);
    }
}

fn impact(appraisal: &Appraisal) -> Impact {
    Impact {
        surprise: appraisal.surprise,
        felt: appraisal.felt,
        feeling: appraisal.tone,
        stirred: appraisal.impulse.factors.leading(12),
    }
}
