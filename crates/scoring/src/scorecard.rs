//! Failures caught, false alarms and steps saved, for each detector in each group of runs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::baselines::Flags;
use crate::cap;
use crate::noise::Noise;
use crate::shares::{self, Parts, Share};

/// One labelled run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trial {
    pub resolved: bool,
    pub steps: u64,
    /// Runs of one task are resampled together. A run without one stands alone.
    pub task: Option<String>,
    /// Each source gets a step cap of its own.
    pub source: String,
    /// The group that it is scored in, besides that of all runs.
    pub group: Option<String>,
    /// What the other agents' rules made of it.
    pub flags: Flags,
}

/// What a policy did in one run.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PolicyRun {
    pub stuck_at: Option<u64>,
    pub noise: Noise,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Contender {
    pub name: String,
    /// One for each trial, in their order.
    pub policy_runs: Vec<PolicyRun>,
}

/// The three measures. One is absent where its group has no run to measure it on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Measures {
    /// Failed runs that were called stuck.
    pub caught: Option<Share>,
    /// Resolved runs that were called stuck.
    pub false_alarms: Option<Share>,
    /// Steps of failed runs that came after the call.
    pub saved: Option<Share>,
}

/// One detector's measures less another's, on the same runs.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// The other detector.
    pub from: String,
    #[serde(flatten)]
    pub measures: Measures,
}

/// One detector in one group.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Score {
    pub detector: String,
    #[serde(flatten)]
    pub measures: Measures,
    /// The first contender is held against the best baseline, and the others against the first.
    pub difference: Option<Difference>,
    /// A contender's noise in the resolved runs.
    pub noise: Option<Noise>,
}

/// All runs, or those that share a value.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Group {
    /// The value; none for all runs.
    pub name: Option<String>,
    pub failed_runs: usize,
    pub resolved_runs: usize,
    /// The steps of the resolved runs, which noise is measured against.
    pub resolved_steps: u64,
    /// The independent units behind the intervals.
    pub tasks: usize,
    /// The contenders, then the baselines.
    pub detectors: Vec<Score>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scorecard {
    /// All runs, then each group by name.
    pub groups: Vec<Group>,
    /// The step cap. Without a resolved run none can be tuned.
    pub cap: Option<u64>,
    /// Each source's own, if they were tuned and there are several.
    pub caps_by_source: BTreeMap<String, Option<u64>>,
}

struct Detector<'a> {
    name: String,
    stuck_at: Vec<Option<u64>>,
    /// A baseline has none.
    policy_runs: Option<&'a [PolicyRun]>,
}

impl Scorecard {
    /// Scores the contenders and the baselines. The step cap is tuned on these very runs to 5% of
    /// false alarms, unless it is given.
    pub fn of(trials: &[Trial], contenders: &[Contender], fixed_cap: Option<u64>) -> Self {
        let cap = fixed_cap.or_else(|| cap::tuned(trials));
        let mut caps_by_source = cap::tuned_by_source(trials);
        if fixed_cap.is_some() || cap.is_none() || caps_by_source.len() < 2 {
            caps_by_source.clear();
        }
        let baseline = |name: &str, flag: &dyn Fn(&Trial) -> Option<u64>| Detector {
            name: name.to_owned(),
            stuck_at: trials.iter().map(flag).collect(),
            policy_runs: None,
        };
        let detectors = contenders.iter().map(|Contender { name, policy_runs }| Detector {
            name: name.clone(),
            stuck_at: (0..trials.len()).map(|at| policy_runs.get(at)?.stuck_at).collect(),
            policy_runs: Some(policy_runs),
        });
        let mut detectors = Vec::from_iter(detectors);
        detectors.push(baseline("openhands", &|trial| trial.flags.openhands));
        detectors.push(baseline("gemini", &|trial| trial.flags.gemini));
        if let Some(step) = cap {
            detectors.push(baseline(&format!("cap-{step}"), &|trial| cap::flag(cap, trial)));
        }
        if !caps_by_source.is_empty() {
            let flag = |trial: &Trial| cap::flag(*caps_by_source.get(&trial.source)?, trial);
            detectors.push(baseline("cap-per-source", &flag));
        }

        let mut members = BTreeMap::from([(None, Vec::from_iter(0..trials.len()))]);
        for (at, trial) in trials.iter().enumerate().filter(|(_, trial)| trial.group.is_some()) {
            members.entry(trial.group.clone()).or_default().push(at);
        }
        let score = |(name, members): (_, Vec<_>)| {
            TrialsByTask::new(trials, &members).score(name, &detectors)
        };
        Self { groups: members.into_iter().map(score).collect(), cap, caps_by_source }
    }
}

#[derive(Clone, Copy)]
enum Measure {
    Caught,
    FalseAlarms,
    Saved,
}

impl Measure {
    fn whole(self, trial: &Trial) -> i64 {
        match self {
            Self::Caught => i64::from(!trial.resolved),
            Self::FalseAlarms => i64::from(trial.resolved),
            Self::Saved => i64::from(!trial.resolved) * trial.steps.cast_signed(),
        }
    }

    fn part(self, trial: &Trial, stuck_at: Option<u64>) -> i64 {
        match (self, stuck_at) {
            (_, None) => 0,
            (Self::Saved, Some(step)) => (self.whole(trial) - step.cast_signed()).max(0),
            _ => self.whole(trial),
        }
    }
}

/// One group's runs, task by task.
struct TrialsByTask<'a> {
    trials: &'a [Trial],
    tasks: Vec<Vec<usize>>,
}

impl<'a> TrialsByTask<'a> {
    fn new(trials: &'a [Trial], members: &[usize]) -> Self {
        let mut tasks: BTreeMap<Result<&str, usize>, Vec<usize>> = BTreeMap::new();
        for &at in members {
            tasks.entry(trials[at].task.as_deref().ok_or(at)).or_default().push(at);
        }
        Self { trials, tasks: tasks.into_values().collect() }
    }

    fn by_task(&self, amount: impl Fn(usize, &Trial) -> i64) -> Vec<i64> {
        let sum = |runs: &Vec<usize>| runs.iter().map(|at| amount(*at, &self.trials[*at])).sum();
        self.tasks.iter().map(sum).collect()
    }

    /// A detector's part of a measure, less that of another.
    fn parts(&self, measure: Measure, own: &Detector<'_>, less: Option<&Detector<'_>>) -> Parts {
        let by_task = self.by_task(|at, trial| {
            measure.part(trial, own.stuck_at[at])
                - measure.part(trial, less.and_then(|other| other.stuck_at[at]))
        });
        Parts { by_task, is_signed: less.is_some() }
    }

    /// The baseline that catches most within 5% of false alarms, or else comes nearest to that.
    fn best<'d>(&self, detectors: &'d [Detector<'d>], resolved: usize) -> Option<&'d Detector<'d>> {
        let rank = |detector: &&Detector<'_>| {
            let total = |measure| self.parts(measure, detector, None).by_task.iter().sum::<i64>();
            let alarms = total(Measure::FalseAlarms);
            let excess = (alarms - (resolved / cap::ONE_IN) as i64).max(0);
            (excess, Reverse(total(Measure::Caught)), alarms, Reverse(total(Measure::Saved)))
        };
        detectors.iter().filter(|detector| detector.policy_runs.is_none()).min_by_key(rank)
    }

    fn measures(&self, rows: &[(&Detector<'_>, Option<&Detector<'_>>)]) -> Vec<Measures> {
        let [caught, false_alarms, saved] = [Measure::Caught, Measure::FalseAlarms, Measure::Saved]
            .map(|measure| {
                let parts = rows.iter().map(|(own, less)| self.parts(measure, own, *less));
                let wholes = self.by_task(|_, trial| measure.whole(trial));
                shares::estimate(&wholes, &parts.collect::<Vec<_>>())
            });
        let row = |at: usize| Measures {
            caught: caught[at],
            false_alarms: false_alarms[at],
            saved: saved[at],
        };
        (0..rows.len()).map(row).collect()
    }

    fn score(&self, name: Option<String>, detectors: &[Detector<'_>]) -> Group {
        let (resolved, failed): (Vec<usize>, Vec<usize>) =
            self.tasks.iter().flatten().partition(|at| self.trials[**at].resolved);
        let best = self.best(detectors, resolved.len());
        let contenders = detectors.iter().take_while(|detector| detector.policy_runs.is_some());
        let rivals = std::iter::once(best).chain(std::iter::repeat(detectors.first()));
        let pairs: Vec<_> = contenders.zip(rivals).collect();
        let alone = detectors.iter().map(|detector| (detector, None));
        let mut measures = self.measures(&alone.chain(pairs.iter().copied()).collect::<Vec<_>>());
        let mut differences = measures.split_off(detectors.len()).into_iter().zip(pairs);

        let score = |(detector, measures): (&Detector<'_>, Measures)| Score {
            detector: detector.name.clone(),
            measures,
            difference: differences.next().and_then(|(measures, (_, rival))| {
                Some(Difference { from: rival?.name.clone(), measures })
            }),
            noise: detector.policy_runs.map(|policy_runs| {
                resolved.iter().filter_map(|at| policy_runs.get(*at)).map(|it| it.noise).sum()
            }),
        };
        Group {
            name,
            failed_runs: failed.len(),
            resolved_runs: resolved.len(),
            resolved_steps: resolved.iter().map(|at| self.trials[*at].steps).sum(),
            tasks: self.tasks.len(),
            detectors: detectors.iter().zip(measures).map(score).collect(),
        }
    }
}
