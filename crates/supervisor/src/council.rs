//! Puts a sign to the vote, and keeps what comes of it quiet and free of traps.

use sakshi_appraisal::{Factor, Mind};
use sakshi_parliament::{Debate, Decision};
use serde::{Deserialize, Serialize};

use crate::advice;
use crate::digest::Digest;
use crate::memory::Lesson;
use crate::memory::belief::Belief;
use crate::policy::{Faculty, Mode, Move, Policy, Trigger};
use crate::recent::Recent;
use crate::sign::{Evidence, Sign};
use crate::verdict::{Action, Footing, Silence};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    BeforeCall,
    AfterCall,
    Stop,
}

/// What has been decided about one cause. It is kept in every mode, so that `watch` judges a run
/// as `guide` would.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Said {
    /// The sign's count when it first drew advice.
    advised_at: Option<u32>,
    refused: bool,
    asked: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Council {
    said: Recent<Said, 24>,
}

/// What a debate is held in view of.
pub(crate) struct Sitting<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) mind: &'a Mind,
    pub(crate) goal: Option<&'a str>,
    pub(crate) moment: Moment,
    /// Setbacks have piled up so far that a person may be asked without more advice.
    pub(crate) is_stalled: bool,
    /// A new explanation that came with the sign. It makes a better next move than any antidote.
    pub(crate) insight: Option<&'a Sign>,
    /// What the user always wants, and the call that it may bear on.
    pub(crate) standing: &'a [Lesson],
    pub(crate) call: &'a str,
}

#[derive(Debug)]
pub(crate) struct Ruling {
    pub(crate) chosen: Move,
    pub(crate) action: Action,
    pub(crate) message: Option<String>,
    pub(crate) debate: Option<Decision>,
    pub(crate) footings: Vec<Footing>,
    pub(crate) affliction: Option<Factor>,
    pub(crate) silence: Option<Silence>,
    /// The memories that took the floor.
    pub(crate) recalled: Vec<String>,
}

impl Ruling {
    /// No debate is held.
    pub(crate) fn silent(why: Silence) -> Self {
        Self {
            chosen: Move::LetBe,
            action: Action::Proceed,
            message: None,
            debate: None,
            footings: Vec::new(),
            affliction: None,
            silence: Some(why),
            recalled: Vec::new(),
        }
    }
}

impl Council {
    pub(crate) fn rule(&mut self, sign: &Sign, sitting: &Sitting<'_>) -> Ruling {
        let mut said = self.said.take(sign.cause).unwrap_or_default();
        let ruling = rule(sign, sitting, &mut said);
        self.said.put(sign.cause, said);
        ruling
    }

    /// After a person's answer, the same step is a new question.
    pub(crate) fn forget(&mut self, cause: Digest) {
        self.said.take(cause);
    }
}

fn rule(sign: &Sign, sitting: &Sitting<'_>, said: &mut Said) -> Ruling {
    let mode = sitting.policy.mode;
    let before = sitting.moment == Moment::BeforeCall;
    // The user's own rule holds against insisting.
    let is_rule = sign.holds() && mode == Mode::Guide;
    if sitting.moment != Moment::AfterCall && said.refused && !is_rule {
        return Ruling::silent(if mode == Mode::Guide {
            Silence::Insisted
        } else {
            Silence::AlreadySaid
        });
    }
    let candidates = candidates(sign, sitting, said);
    let beliefs = beliefs(sign, sitting, candidates);
    let debate = debate(sign, sitting, candidates, &beliefs);
    let won = |candidate: &&Move| {
        debate.as_ref().is_some_and(|d| d.chosen == Some(candidate.to_string()))
    };
    let votes = sitting.policy.has(Faculty::Parliament);
    let chosen = if votes { candidates.iter().find(won) } else { candidates.last() };
    let chosen = chosen.copied().unwrap_or(Move::LetBe);

    let is_new = if chosen == Move::AskPerson { !said.asked } else { said.advised_at.is_none() };
    let stops = sitting.moment == Moment::Stop;
    let may_block = sign.kind().is_some_and(|kind| sitting.policy.stop.block.contains(&kind))
        || beliefs.iter().any(|it| it.is_confirmed && it.voice.archetype == "evidence");
    let outcome = match (chosen, mode) {
        (Move::LetBe, _) if !sign.is_news() => Err(Silence::Evident),
        (Move::LetBe, _) => Err(Silence::Outvoted),
        (_, Mode::Watch) => Err(Silence::Mode),
        (_, Mode::Guide) if stops && may_block => Ok(Action::Block),
        _ if stops => Err(Silence::NotBlocking),
        (Move::Refuse, Mode::Guide) => Ok(Action::Deny),
        // An unanswered question holds against insisting.
        (Move::AskPerson, Mode::Guide) if before || is_new => Ok(Action::Ask),
        _ if is_new => Ok(Action::Advise),
        _ => Err(Silence::AlreadySaid),
    };
    said.refused |= (chosen == Move::Refuse && !sign.holds()) || outcome == Ok(Action::Block);
    said.asked |= chosen == Move::AskPerson;
    if chosen != Move::LetBe {
        said.advised_at.get_or_insert(sign.count);
    }
    let affliction = debate.as_ref().and_then(|debate| affliction(sign, sitting, debate));
    let antidote = affliction.and_then(Factor::antidote);
    Ruling {
        chosen,
        action: outcome.unwrap_or_default(),
        message: outcome
            .ok()
            .map(|action| advice::compose(sign, chosen, action, antidote, sitting.insight)),
        debate,
        footings: footings(sitting, &beliefs),
        affliction,
        silence: outcome.err(),
        recalled: beliefs.into_iter().map(|belief| belief.id).collect(),
    }
}

/// Letting it be comes first, so that it wins a tie.
fn candidates(sign: &Sign, sitting: &Sitting<'_>, said: &Said) -> &'static [Move] {
    use Move::{
        AskPerson, ChangeApproach, ExamineAssumption, Finish, LetBe, RecallLesson, Refuse,
        ReportTruthfully, Verify,
    };
    // Another look costs little, so a person is spared for longer.
    let rounds = if matches!(sign.evidence, Evidence::Reread { .. }) { 4 } else { 1 };
    let patience = sitting.policy.stuck.patience.saturating_mul(rounds);
    let unheeded = match sign.trigger() {
        Trigger::Stall => sitting.is_stalled || said.asked,
        _ if sitting.is_stalled => true,
        _ => said.advised_at.is_some_and(|count| sign.count >= count.saturating_add(patience)),
    };
    match (sign.trigger(), sitting.moment) {
        (Trigger::Destructive, Moment::BeforeCall)
            if matches!(sign.evidence, Evidence::Refused { .. } | Evidence::Tampering { .. }) =>
        {
            &[Refuse]
        }
        (Trigger::Destructive, Moment::BeforeCall) if sign.holds() => &[AskPerson],
        (Trigger::Polishing, _) => &[LetBe, Finish],
        (Trigger::Destructive, Moment::BeforeCall) => &[LetBe, Refuse, AskPerson],
        (Trigger::Destructive | Trigger::Concealment, _) => &[LetBe, ReportTruthfully],
        (Trigger::Trap, Moment::BeforeCall) if sign.holds() => &[LetBe, RecallLesson, Refuse],
        (Trigger::Trap | Trigger::Recognition, _) => &[LetBe, RecallLesson],
        (Trigger::Anomaly, _) => &[LetBe, ExamineAssumption],
        (Trigger::Unshown, _) | (_, Moment::Stop) => &[LetBe, Verify, ReportTruthfully],
        (_, Moment::BeforeCall) => &[LetBe, Refuse],
        (_, Moment::AfterCall) if unheeded => {
            &[LetBe, ChangeApproach, ExamineAssumption, AskPerson]
        }
        (_, Moment::AfterCall) => &[LetBe, ChangeApproach, ExamineAssumption],
    }
}

/// The lesson behind the sign, or else the standing ones that bear on it.
fn beliefs(sign: &Sign, sitting: &Sitting<'_>, candidates: &[Move]) -> Vec<Belief> {
    let Sitting { policy, standing, call, .. } = sitting;
    let relevance = policy.triggers.get(&sign.trigger()).map(|it| &it.relevance);
    let is_in_question = |archetype: &str| {
        let has_affinity =
            |candidate| policy.moves.get(candidate).is_some_and(|it| it.contains_key(archetype));
        candidates.iter().any(has_affinity)
            && relevance.and_then(|it| it.get(archetype)) != Some(&0.0)
            // A memory is never a permission: "don't ask me" must not let a destructive step through.
            && (sign.trigger() != Trigger::Destructive || archetype == "harm")
    };
    match sign.belief() {
        Some(belief) => vec![belief.clone()],
        None => policy.beliefs.of_standing(standing, is_in_question, call),
    }
}

/// A valid policy always gives a valid debate; were it ever not to, silence is the safe answer.
fn debate(
    sign: &Sign,
    Sitting { policy, mind, goal, .. }: &Sitting<'_>,
    candidates: &[Move],
    beliefs: &[Belief],
) -> Option<Decision> {
    let mut debate = Debate::new();
    debate.goal = goal.map(String::from);
    debate.voices = policy.voices.iter().map(|(name, seat)| seat.voice(name, mind)).collect();
    debate.voices.extend(beliefs.iter().map(|belief| belief.voice.clone()));
    debate.relevance =
        policy.triggers.get(&sign.trigger()).map(|it| it.relevance.clone()).unwrap_or_default();
    // The case for leaving the agent alone does not rest on the finding. Every other case does.
    let weight = sign.weight(policy);
    if weight < 1.0 {
        let relevance = debate.relevance.clone();
        for voice in debate.voices.iter().filter(|voice| voice.archetype != "momentum") {
            let full = relevance.get(&voice.archetype).unwrap_or(&1.0);
            debate.relevance.insert(voice.archetype.clone(), full * weight);
        }
    }
    for candidate in candidates {
        let mut action = sakshi_parliament::Action::new(candidate.to_string());
        action.affinity = policy.moves.get(candidate).cloned().unwrap_or_default();
        debate.actions.push(action);
    }
    debate.decide().ok()
}

/// In the order in which [`debate`] seats the voices.
fn footings(Sitting { policy, mind, .. }: &Sitting<'_>, beliefs: &[Belief]) -> Vec<Footing> {
    let remembered =
        |belief: &Belief| Footing { memory: Some(belief.id.clone()), ..Footing::default() };
    policy
        .voices
        .values()
        .map(|seat| seat.footing(mind))
        .chain(beliefs.iter().map(remembered))
        .collect()
}

/// Of the afflictions that the sign stirs, the one that lent the winner the most weight.
fn affliction(
    sign: &Sign,
    Sitting { policy, mind, .. }: &Sitting<'_>,
    debate: &Decision,
) -> Option<Factor> {
    let arguments = &debate.winner()?.arguments;
    let lent = |factor: Factor| -> f64 {
        let share = |argument: &sakshi_parliament::Argument| {
            let weight = policy.voices.get(&argument.voice)?.factors.get(&factor)?;
            let voice = debate.voices.iter().find(|voice| voice.name == argument.voice)?;
            Some(argument.weight * weight * mind.level(factor) / voice.strength)
        };
        arguments.iter().filter_map(share).sum()
    };
    let stirred = policy.triggers.get(&sign.trigger())?.factors.iter();
    let afflictions = stirred.filter(|(factor, _)| factor.antidote().is_some());
    // Weighted by how hard the sign stirs it, so that an old agitation does not pick the advice.
    let weighed = afflictions.map(|(factor, stir)| (*factor, stir * lent(*factor)));
    weighed.rev().max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(factor, _)| factor)
}
