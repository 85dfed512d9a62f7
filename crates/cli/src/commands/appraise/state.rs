//! A mind with its seeds, and the state that each step leaves.

use sakshi_appraisal::{
    Appraisal, Contact, Factor, Grasping, Mind, NoAntidote, Recalled, Seeds, Tuning, Turning,
};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::script::Step;

pub(super) struct Session {
    mind: Mind,
    seeds: Seeds,
    started_ms: i64,
    latest_ms: i64,
    steps: u64,
}

/// What one step did, and the mind after it.
pub(super) struct State<'a> {
    /// Its place among its mind's steps, from 1.
    pub(super) number: u64,
    pub(super) elapsed_ms: i64,
    pub(super) happened: Happened<'a>,
    pub(super) mind: Mind,
}

pub(super) enum Happened<'a> {
    Met(&'a Contact, Box<Appraisal>),
    Stirred(Factor, f64),
    Shifted(Grasping, f64),
    Turned(Turning),
    Recalled(Option<&'a str>, Vec<Recalled<'a>>),
    Forgot { situation: &'a str, existed: bool },
}

impl Session {
    pub(super) fn new(at_ms: i64) -> Self {
        let (mind, seeds) = (Mind::new(at_ms), Seeds::new());
        Self { mind, seeds, started_ms: at_ms, latest_ms: at_ms, steps: 0 }
    }

    /// Takes a step at its own time, or else at the time of the one before.
    pub(super) fn take<'a>(
        &'a mut self,
        tuning: &Tuning,
        at_ms: Option<i64>,
        step: &'a Step,
    ) -> Result<State<'a>, NoAntidote> {
        let at_ms = at_ms.unwrap_or(self.latest_ms);
        self.latest_ms = at_ms;
        self.steps += 1;
        let (mind, seeds) = (&mut self.mind, &mut self.seeds);
        let happened = match step {
            Step::Meet(contact) => Happened::Met(contact, mind.meet(tuning, contact, seeds).into()),
            &Step::Stir(factor, weight) => {
                mind.stir(tuning, at_ms, factor, weight);
                Happened::Stirred(factor, weight)
            }
            &Step::Shift(grasping, delta) => {
                mind.shift(tuning, at_ms, grasping, delta);
                Happened::Shifted(grasping, delta)
            }
            Step::Turn(target, commitment) => {
                Happened::Turned(mind.turn(tuning, at_ms, *target, commitment.as_deref())?)
            }
            Step::Recall(Some(situation)) => {
                Happened::Recalled(Some(situation), seeds.manifest(tuning, mind, at_ms, situation))
            }
            Step::Recall(None) => Happened::Recalled(None, seeds.strongest(tuning, at_ms)),
            Step::Forget(situation) => {
                Happened::Forgot { situation, existed: seeds.forget(situation).is_some() }
            }
        };
        let elapsed_ms = at_ms.saturating_sub(self.started_ms);
        Ok(State { number: self.steps, elapsed_ms, happened, mind: mind.at(tuning, at_ms) })
    }
}

impl Serialize for State<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Happened::Met(_, appraisal) = &self.happened {
            map.serialize_entry("surprise", &appraisal.surprise)?;
        }
        map.serialize_entry("feeling", &self.mind.tone())?;
        map.serialize_entry("factors", self.mind.factors())?;
        map.serialize_entry("grasping", self.mind.grasping())?;
        match &self.happened {
            Happened::Met(_, appraisal) => map.serialize_entry("seed", &appraisal.seed)?,
            Happened::Turned(turning) => map.serialize_entry("turning", turning)?,
            Happened::Recalled(_, recalled) => map.serialize_entry("recalled", recalled)?,
            Happened::Forgot { existed, .. } => map.serialize_entry("forgotten", existed)?,
            Happened::Stirred(..) | Happened::Shifted(..) => {}
        }
        map.end()
    }
}
