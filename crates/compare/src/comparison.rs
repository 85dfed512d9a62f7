//! Each agent against the baseline.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use sakshi_inference::intervals::{Confidence, Decision, holm};
use serde::Serialize;

use crate::effect::{Effect, Pair};
use crate::measures::is_cost;
use crate::results::{Results, TaskScores};
use crate::sheet::plain;
use crate::{listed, quoted};

/// Names that mark an agent as the baseline, wherever it stands.
const BASELINES: [&str; 5] = ["baseline", "base", "before", "old", "control"];

#[derive(Debug, Clone, PartialEq)]
pub struct Method {
    /// The agent that the others are compared with. Otherwise it is the one with a name such as
    /// `baseline` or `old`, or else the first.
    pub baseline: Option<String>,
    /// The measures in which less is better. So it is in one with a name such as `cost` or
    /// `latency`, unless something else is said.
    pub lower_is_better: Vec<String>,
    /// Whether less is better in all of them.
    pub all_lower_is_better: bool,
    /// The measures in which more is better, whatever their names.
    pub higher_is_better: Vec<String>,
    /// Whether more is better in all that are not listed as lower.
    pub all_higher_is_better: bool,
    /// The score of a task for which an agent has none. Otherwise the task is left out.
    pub missing: Option<f64>,
    pub confidence: Confidence,
    /// How many resamples, and sign flips where they cannot be counted exactly.
    pub resamples: usize,
    pub seed: u64,
}

impl Default for Method {
    fn default() -> Self {
        Self {
            baseline: None,
            lower_is_better: Vec::new(),
            all_lower_is_better: false,
            higher_is_better: Vec::new(),
            all_higher_is_better: false,
            missing: None,
            confidence: Confidence::USUAL,
            resamples: 19_999,
            seed: 0,
        }
    }
}

/// What the corrected test says of an agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It beats the baseline by more than luck explains.
    Better,
    Worse,
    /// Luck could explain the difference. That does not show that there is none.
    Unclear,
    /// The test is too near its threshold to tell.
    Borderline,
    /// There are too few tasks for any test.
    Unavailable,
}

/// One agent against the baseline, in one measure.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub measure: String,
    pub baseline: String,
    pub agent: String,
    pub verdict: Verdict,
    pub lower_is_better: bool,
    /// Whether every score is a pass or a failure, so that means are rates.
    pub pass_fail: bool,
    pub confidence: f64,
    /// How many tests the correction allows for.
    pub tests: usize,
    #[serde(flatten)]
    pub overall: Effect,
    /// On each group, if there are several. Their tests are corrected as a family of their own.
    pub groups: BTreeMap<String, Effect>,
    /// The tasks left out for lack of a score, each with its file and line.
    pub unpaired: Vec<String>,
    /// How many of them lack only the baseline's score, and only the agent's.
    pub unpaired_by_side: [usize; 2],
    /// Whether only the measure's name says that less is better.
    pub direction_guessed: bool,
    #[serde(skip)]
    warnings: Vec<String>,
}

impl Comparison {
    /// The unpaired tasks that no bad cell among [`Results::problems`] accounts for.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Higher,
    Lower,
    LowerByName,
}

impl Results {
    /// Compares every other agent with the baseline, in every measure.
    pub fn compare(&self, method: &Method) -> Result<Vec<Comparison>> {
        let is_baseline = |agent: &String| BASELINES.contains(&&*plain(agent));
        let baseline = match &method.baseline {
            Some(name) => position(self.agents.iter(), name, "agent")?,
            None => self.agents.iter().position(is_baseline).unwrap_or(0),
        };
        let directions = self.directions(method)?;
        let mut comparisons = Vec::new();
        for (measure, direction) in directions.into_iter().enumerate() {
            for agent in (0..self.agents.len()).filter(|agent| *agent != baseline) {
                comparisons.push(self.comparison(measure, [baseline, agent], direction, method)?);
            }
        }
        correct(comparisons.iter_mut().flat_map(|it| it.groups.values_mut()), method);
        let decisions = correct(comparisons.iter_mut().map(|it| &mut it.overall), method);
        let tested = comparisons.iter_mut().filter(|it| it.overall.test.is_some());
        for (comparison, decision) in tested.zip(&decisions) {
            comparison.tests = decisions.len();
            let is_gain = (comparison.overall.difference < 0.0) == comparison.lower_is_better;
            comparison.verdict = match decision {
                Decision::Reject if is_gain => Verdict::Better,
                Decision::Reject => Verdict::Worse,
                Decision::Retain => Verdict::Unclear,
                Decision::Unresolved => Verdict::Borderline,
            };
        }
        Ok(comparisons)
    }

    fn directions(&self, method: &Method) -> Result<Vec<Direction>> {
        let positions = |names: &[String]| -> Result<Vec<usize>> {
            names.iter().map(|name| position(self.measures.iter(), name, "measure")).collect()
        };
        let (lower, higher) =
            (positions(&method.lower_is_better)?, positions(&method.higher_is_better)?);
        let direction = |(at, name): (usize, &String)| {
            let said = match (lower.contains(&at), higher.contains(&at)) {
                (false, false) => (method.all_lower_is_better, method.all_higher_is_better),
                named => named,
            };
            match said {
                (true, true) => {
                    bail!("lower and higher cannot both be better in {}", quoted(name))
                }
                (true, false) => Ok(Direction::Lower),
                (false, false) if is_cost(name) => Ok(Direction::LowerByName),
                (false, _) => Ok(Direction::Higher),
            }
        };
        self.measures.iter().enumerate().map(direction).collect()
    }

    fn comparison(
        &self,
        measure: usize,
        agents: [usize; 2],
        direction: Direction,
        method: &Method,
    ) -> Result<Comparison> {
        let names = agents.map(|agent| &self.agents[agent]);
        let (mut strata, mut unpaired, mut pass_fail) =
            (BTreeMap::<&String, Vec<Pair>>::new(), Vec::new(), true);
        let (mut warnings, mut unpaired_by_side) = (Vec::new(), [0, 0]);
        for ((group, task), entries) in &self.tasks {
            let both = agents.map(|agent| entries.get(&(measure, agent)));
            let Some(known) = both.into_iter().flatten().min_by_key(|entry| entry.scores.len())
            else {
                continue;
            };
            let scores = both.map(|entry| entry.and_then(TaskScores::mean));
            match scores.map(|score| score.or(method.missing)) {
                [Some(baseline), Some(agent)] => {
                    strata.entry(group).or_default().push((baseline, agent));
                    let given = both.into_iter().flatten().flat_map(|entry| &entry.scores);
                    pass_fail &=
                        given.chain(&method.missing).all(|score| *score == 0.0 || *score == 1.0);
                }
                _ => {
                    let lacking =
                        names.into_iter().zip(scores).filter(|(_, score)| score.is_none());
                    let lacking = listed(lacking.map(|(name, _)| name));
                    let measure = if self.measures.len() > 1 {
                        quoted(&self.measures[measure])
                    } else {
                        "score".to_owned()
                    };
                    let (place, task) = (&known.place, quoted(task));
                    unpaired.push(format!("{place}: task {task} has no {measure} from {lacking}"));
                    let is_named = |side: usize| {
                        scores[side].is_some() || both[side].is_some_and(|it| it.unreadable)
                    };
                    if !(is_named(0) && is_named(1)) {
                        warnings.extend(unpaired.last().cloned());
                    }
                    unpaired_by_side[0] += usize::from(scores[1].is_some());
                    unpaired_by_side[1] += usize::from(scores[0].is_some());
                }
            }
        }
        if strata.is_empty() {
            let example =
                unpaired.first().map_or_else(String::new, |first| format!("; for one, {first}"));
            bail!(
                "no task has a score from both {} and {}{example}",
                quoted(names[0]),
                quoted(names[1])
            );
        }
        let groups = strata.iter().filter(|_| strata.len() > 1);
        Ok(Comparison {
            measure: self.measures[measure].clone(),
            baseline: names[0].clone(),
            agent: names[1].clone(),
            verdict: Verdict::Unavailable,
            lower_is_better: direction != Direction::Higher,
            pass_fail,
            confidence: method.confidence.get(),
            tests: 0,
            overall: Effect::new(&strata.values().map(Vec::as_slice).collect::<Vec<_>>(), method)?,
            groups: groups
                .map(|(group, pairs)| Ok(((*group).clone(), Effect::new(&[pairs], method)?)))
                .collect::<Result<_>>()?,
            unpaired,
            unpaired_by_side,
            direction_guessed: direction == Direction::LowerByName,
            warnings,
        })
    }
}

impl TaskScores {
    /// Repeats of one task are not independent, so they count as one score.
    fn mean(&self) -> Option<f64> {
        (!self.scores.is_empty())
            .then(|| self.scores.iter().sum::<f64>() / self.scores.len() as f64)
    }
}

fn position<'a>(
    mut known: impl Iterator<Item = &'a String> + Clone,
    name: &str,
    kind: &str,
) -> Result<usize> {
    let (all, exact) = (listed(known.clone()), known.clone().position(|it| it == name));
    let found = exact.or_else(|| known.position(|it| plain(it) == plain(name)));
    found.with_context(|| format!("there is no {kind} {}, only {all}", quoted(name)))
}

/// Corrects the effects that have a test as one family, and gives their decisions.
fn correct<'a>(effects: impl Iterator<Item = &'a mut Effect>, method: &Method) -> Vec<Decision> {
    let (tests, effects): (Vec<_>, Vec<_>) =
        effects.filter_map(|effect| Some((effect.test?, effect))).unzip();
    let adjusted = holm(&tests, method.confidence);
    for (effect, adjusted) in effects.into_iter().zip(&adjusted) {
        effect.holm_p = Some(adjusted.p);
    }
    adjusted.iter().map(|adjusted| adjusted.decision).collect()
}
