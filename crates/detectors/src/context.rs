//! What a detector can see and change.

use sakshi_evidence::{EvidenceScope, TreeState};
use sakshi_hazards::{Consent, ProjectBounds};
use sakshi_memory::recall::{RecallState, Recalled};
use sakshi_memory::{Failure, LessonStore};
use sakshi_model::event::TreeFacts;
use sakshi_model::question::QuestionStore;
use sakshi_model::{Explanation, FindingKind, Mute};
use sakshi_policy::{Move, Policy, Trigger};

use sakshi_rules::{Files, Rulebook};

use crate::breach::Broken;
use crate::requests::Requests;
use crate::{Detection, Rut};

/// The state that a run's detectors share with each other and with the engine.
pub struct Context<'a> {
    pub policy: &'a Policy,
    pub tree: &'a mut TreeState,
    /// What the event shows of the working tree.
    pub facts: Option<&'a TreeFacts>,
    pub questions: &'a mut dyn QuestionStore,
    pub memory: &'a dyn LessonStore,
    pub rules: &'a Rulebook,
    pub files: &'a dyn Files,
    pub mutes: &'a [Mute],
    pub requests: &'a Requests,
    pub bounds: &'a ProjectBounds,
    pub consent: &'a mut Consent,
    pub scope: &'a mut EvidenceScope,
    pub recall: &'a mut RecallState,
    pub rut: &'a mut Option<Rut>,
    /// The user's current request, shortened.
    pub goal: Option<&'a str>,
    /// How many calls the agent has made. A late result has a lower number.
    pub steps: u64,
    pub notes: &'a mut Notes,
}

/// What has been worked out about the present event. It is not stored.
#[derive(Default)]
pub struct Notes {
    /// The number of the call, or at a stop that of the last one.
    pub step: u64,
    /// The call has not run yet.
    pub can_hold: bool,
    pub detections: Vec<Detection>,
    /// The rules that the call breaks.
    pub broken: Vec<Broken>,
    /// The lesson that the call goes against, and the part of the call that does.
    pub trap: Option<(Recalled, String)>,
    /// For the mind, once the result itself has reached it.
    pub effects: Vec<MindEffect>,
    /// How often in a row this command has failed with this error.
    pub same_failures: u32,
    /// This command was failing, and now passes or fails differently.
    pub moved: bool,
    /// The failure is only something not being ready yet.
    pub polling: bool,
    /// The failure is a rate limit or a network fault.
    pub is_transient: bool,
    /// Setbacks have piled up so far that a person may be asked without more advice.
    pub is_stalled: bool,
    /// The call hid a failure or did harm, so whatever passes after it teaches nothing good.
    pub is_tainted: bool,
    /// What now explains this check's results.
    pub explanation: Option<Explanation>,
    /// After a result: its checks ran with the edits put away.
    pub on_base: bool,
    /// After a result: its failure, as lessons describe one.
    pub failure: Option<Failure>,
    /// After a result: the budget judges the work done, and this many edits have only polished it.
    pub polishing_edits: Option<u32>,
    /// The event's losses that are findings, and with them all the files that are still lost.
    pub lost: Vec<u64>,
    pub still_lost: Option<Vec<String>>,
    /// At a stop: the shortcuts for which a detection of each kind may block it.
    pub unsettled: Vec<(FindingKind, Vec<sakshi_text::Digest>)>,
}

/// Something for the mind that is no finding.
pub enum MindEffect {
    Stir(Trigger),
    /// What the trigger stirred turns into its antidote.
    Recover(Trigger),
}

/// What came of an event's detections.
pub struct VoteOutcome<'a> {
    /// The one that was answered is first.
    pub detections: &'a [Detection],
    pub chosen: Move,
    /// The person is told something.
    pub has_notice: bool,
    pub is_blocked: bool,
}

impl Context<'_> {
    /// Reports a detection, which began at this step unless it says otherwise.
    pub(crate) fn report(&mut self, mut detection: Detection) {
        detection.since.get_or_insert(self.notes.step);
        self.notes.detections.push(detection);
    }

    /// Whether an earlier detector has reported this kind for the present event.
    pub(crate) fn has_found(&self, kind: FindingKind) -> bool {
        self.notes.detections.iter().any(|it| it.kind == Some(kind))
    }

    pub(crate) fn root(&self) -> &str {
        self.bounds.root().unwrap_or_default()
    }
}
