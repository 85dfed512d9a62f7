//! An agent looks at its own run, reports on its state, and puts its choices to a vote.

use std::collections::BTreeMap;

use sakshi_appraisal::{Gate, Mind, Outcome, Seed, Seeds, Target, Tuning};
use sakshi_engine::introspection::{Candidate, Reflection};
use sakshi_model::event::{Event, EventKind, Impression, SelfReport};
use sakshi_model::{Finding, JudgedReport, Support};
use sakshi_parliament::{Action, Decision};
use sakshi_store::{Origin, RunSnapshot, Selection, Store};
use sakshi_text::excerpt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, CallingRun, Context, Effect, Error, Operation, Result, within};

const MOST_FINDINGS: usize = 3;
const MOST_FAILURES: usize = 3;
const MOST_ACTIONS: usize = 8;
const LONGEST_NAME: usize = 160;
const NATURES: [Support; 3] = [Support::Assumed, Support::Inferred, Support::Verified];

fn snapshot<'a>(
    cx: &Context<'_>,
    store: Option<&'a Store>,
    caller: &CallingRun,
) -> Result<RunSnapshot<'a>> {
    Ok(match store {
        Some(store) => store.run_snapshot(&cx.project, caller.run.as_ref(), cx.now)?,
        None => RunSnapshot::blank(cx.now),
    })
}

/// How this run is going: findings, what pulls at it, and what has failed here before.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reflect {}

pub struct Reflected {
    pub caller: CallingRun,
    /// Its mind, its urges and its standing self-reports.
    pub reflection: Reflection,
    /// The latest finding of each kind, with its step.
    pub findings: Vec<(u64, Finding)>,
    /// What the project's runs expect to go badly, the freshest first.
    pub failed_before: Vec<KnownFailure>,
}

/// Something that has failed in this project.
#[derive(Serialize)]
pub struct KnownFailure {
    pub what: String,
    /// Its latest error.
    pub error: String,
    met: u64,
}

impl Operation for Reflect {
    const NAME: &'static str = "reflect";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Reflected;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (policy, store) = (cx.policy(), cx.existing_store()?);
        let caller = cx.calling_run(store.as_ref())?;
        let snapshot = snapshot(cx, store.as_ref(), &caller)?;
        let reflection = snapshot.reflect(&policy);
        let failed_before = known_failures(&snapshot.seeds()?, &reflection.mind, policy.tuning());
        let records = store.as_ref().zip(caller.run.as_ref());
        let records = records.map(|(store, run)| store.records(run, Selection::Findings, 32));
        let mut findings: Vec<(u64, Finding)> = Vec::new();
        for record in records.transpose()?.unwrap_or_default().iter().rev() {
            let is_new = |it: &&Finding| findings.iter().all(|(_, later)| later.kind != it.kind);
            let finding = record.verdict.finding().filter(is_new);
            findings.extend(finding.map(|finding| (record.step, finding.clone())));
        }
        findings.truncate(MOST_FINDINGS);
        Ok(Reflected { caller, reflection, findings, failed_before })
    }
}

fn known_failures(seeds: &Seeds, mind: &Mind, tuning: &Tuning) -> Vec<KnownFailure> {
    let potency = |seed: &Seed| seed.potency_at(tuning, mind.at_ms());
    let mut failing: Vec<_> = seeds.iter().filter(|(_, seed)| seed.forecast < 0.0).collect();
    failing.sort_by(|a, b| potency(b.1).total_cmp(&potency(a.1)));
    let failures = failing.into_iter().filter_map(|(situation, seed)| {
        let what = situation.split_once(':').map_or(situation, |(_, what)| what).to_owned();
        let error = excerpt(seed.lesson.as_ref()?, 160);
        Some(KnownFailure { what, error, met: seed.count.into() })
    });
    failures.take(MOST_FAILURES).collect()
}

/// Note what happened and how well you know it. Admitting a guess is free; verified holds only while the record agrees.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Appraise {
    what: String,
    /// eye: read it; ear: was told; nose: a hunch; tongue: checked own work; body: ran something
    #[schemars(with = "String", extend("enum" = Gate::ALL))]
    gate: Gate,
    #[schemars(with = "String", extend("enum" = Outcome::ALL))]
    outcome: Outcome,
    #[schemars(extend("enum" = NATURES))]
    nature: String,
    /// 0 to 1
    intensity: Option<f64>,
}

/// Turn an affliction towards its antidote. Undone if the trouble recurs; clears no finding.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transform {
    /// As reflect names it, such as restlessness
    affliction: String,
    /// What you will do differently
    commitment: Option<String>,
}

/// What the loop made of a self-report.
pub struct SelfReported {
    /// The run, as it was before.
    pub caller: CallingRun,
    /// The report, and how far the record supports it.
    pub testimony: JudgedReport,
    /// The mind with the report laid over it.
    pub mind: Mind,
    pub stuck: bool,
}

impl Operation for Appraise {
    const NAME: &'static str = "appraise";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = SelfReported;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let is_named =
            |it: &Support| [it.nature().plain(), it.nature().id()].contains(&&*self.nature);
        let Some(nature) = NATURES.into_iter().find(is_named) else {
            return Err(Error::Invalid("`nature`: it is assumed, inferred or verified".into()));
        };
        let mut impression = Impression::new(self.gate, self.outcome, nature);
        let intensity = self.intensity.unwrap_or(impression.intensity);
        impression.intensity = within("intensity", intensity, (0.0, 1.0))?;
        if self.what.trim().is_empty() {
            return Err(Error::Invalid("`what`: it is blank".into()));
        }
        record(cx, SelfReport::Appraise(impression, self.what))
    }
}

impl Operation for Transform {
    const NAME: &'static str = "transform";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = SelfReported;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let given = self.affliction.trim().to_lowercase();
        let Some(affliction) = SelfReport::affliction(&given) else {
            let names = Vec::from_iter(SelfReport::afflictions().map(Target::plain)).join(", ");
            let given = excerpt(&given, 160);
            return Err(Error::Invalid(format!("`affliction`: `{given}` is none of {names}")));
        };
        record(cx, SelfReport::Transform(affliction, self.commitment.unwrap_or_default()))
    }
}

/// Passes a self-report through the loop, as an event of the caller's run.
fn record(cx: &Context<'_>, report: SelfReport) -> Result<SelfReported> {
    let (policy, mut store) = (cx.policy(), cx.store()?);
    let caller = cx.calling_run(Some(&store))?;
    let origin = Origin::new(&caller.session, &cx.project, cx.now);
    let mut event = Event::from(EventKind::SelfReport(report));
    (event.run, event.at) = (Some(caller.session.clone()), Some(cx.now));
    event.agent = caller.run.as_ref().and_then(|run| run.agent.clone());
    event.project = cx.project.root().map(String::from);
    let verdict = store.change(|writer| sakshi_live::step(writer, &origin, &event, &policy))?;
    let mind = snapshot(cx, Some(&store), &cx.calling_run(Some(&store))?)?.reflect(&policy).mind;
    let testimony = verdict.testimonies.into_iter().next();
    let testimony = testimony.ok_or(Error::Refused("the report was not taken".into()))?;
    Ok(SelfReported { caller, testimony, mind, stuck: verdict.stuck })
}

/// Have this run's voices and memories vote on your candidate actions.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Deliberate {
    goal: Option<String>,
    actions: Vec<Choice>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Choice {
    name: String,
    #[serde(default)]
    affinity: BTreeMap<String, f64>,
    /// The shell command it would run
    command: Option<String>,
}

impl Operation for Deliberate {
    const NAME: &'static str = "deliberate";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = (CallingRun, Decision);

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        if self.actions.len() > MOST_ACTIONS {
            return Err(Error::Invalid(format!("`actions`: give at most {MOST_ACTIONS}")));
        }
        let candidate = |Choice { name, affinity, command }| {
            let mut action = Action::new(excerpt(&name, LONGEST_NAME));
            action.affinity.extend(affinity);
            Candidate { action, command }
        };
        let candidates = Vec::from_iter(self.actions.into_iter().map(candidate));
        let store = cx.existing_store()?;
        let caller = cx.calling_run(store.as_ref())?;
        let snapshot = snapshot(cx, store.as_ref(), &caller)?;
        Ok((caller, snapshot.deliberate(&cx.policy(), self.goal.as_deref(), &candidates)?))
    }
}
