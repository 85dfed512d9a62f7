//! A comparison in plain words.

use sakshi_report::number;

use crate::comparison::{Comparison, Verdict};
use crate::quoted;

/// Below this many differing tasks, intervals cover less than they claim.
const FEW: usize = 10;

impl Comparison {
    /// The answer, in one sentence.
    pub fn headline(&self) -> String {
        let (agent, baseline) = (quoted(&self.agent), quoted(&self.baseline));
        let on = if self.measure.eq_ignore_ascii_case("score") {
            String::new()
        } else {
            format!(" on {}", quoted(&self.measure))
        };
        match self.verdict {
            Verdict::Better => format!("{agent} is better than {baseline}{on}."),
            Verdict::Worse => format!("{agent} is worse than {baseline}{on}."),
            Verdict::Unclear if self.differing() == 0 => {
                format!("{agent} and {baseline} have the same score{on} for every task.")
            }
            Verdict::Unclear => {
                format!("There is no clear difference between {agent} and {baseline}{on}.")
            }
            Verdict::Borderline => {
                format!("Whether {agent} differs from {baseline}{on} is too close to call.")
            }
            Verdict::Unavailable => {
                format!("One task cannot show whether {agent} differs from {baseline}{on}.")
            }
        }
    }

    /// What the answer rests on, a sentence at a time.
    pub fn reasons(&self) -> Vec<String> {
        let left_out = match self.unpaired.len() {
            0 => None,
            1 => Some("1 more task lacks a score and is left out.".to_owned()),
            count => Some(format!("{count} more tasks lack a score and are left out.")),
        };
        let guess = self.direction_guessed.then(|| {
            format!(
                "Lower is taken as better from the name {}; --higher-is-better overrides that.",
                quoted(&self.measure)
            )
        });
        let rest = [guess, self.range(), self.luck(), self.caution(), left_out, self.bias()];
        [self.scores()].into_iter().chain(rest.into_iter().flatten()).collect()
    }

    /// The factor from scores to the numbers shown: rates are in percent.
    pub(crate) fn scale(&self) -> f64 {
        if self.pass_fail { 100.0 } else { 1.0 }
    }

    /// Leaving out what one agent did not finish flatters it.
    fn bias(&self) -> Option<String> {
        let (name, count) = match self.unpaired_by_side {
            [baseline, agent] if baseline > 2 * agent => (quoted(&self.baseline), baseline),
            [baseline, agent] if agent > 2 * baseline => (quoted(&self.agent), agent),
            _ => return None,
        };
        let whose = match self.unpaired.len() {
            1 => format!("The missing score is from {name}"),
            all if all == count => format!("All {count} missing scores are from {name}"),
            _ => format!("In {count} of them only {name} lacks one"),
        };
        let score = if self.pass_fail && !self.lower_is_better { "0" } else { "SCORE" };
        Some(format!(
            "{whose}. If it crashed or timed out, that flatters it; `--missing {score}` counts such tasks."
        ))
    }

    fn differing(&self) -> usize {
        self.overall.higher + self.overall.lower
    }

    fn shown(&self, value: f64) -> String {
        number(if self.pass_fail { (1000.0 * value).round() / 10.0 } else { value })
    }

    fn signed(&self, value: f64) -> String {
        format!("{}{}", if value > 0.0 { "+" } else { "" }, self.shown(value))
    }

    fn scores(&self) -> String {
        let effect = &self.overall;
        let (agent, baseline) = (self.shown(effect.agent_mean), self.shown(effect.baseline_mean));
        let tasks = format!("{} task{}", effect.tasks, if effect.tasks == 1 { "" } else { "s" });
        let way = if self.lower_is_better { "lower" } else { "higher" };
        let levels = match (self.pass_fail, self.lower_is_better) {
            (true, false) => format!("passes {agent}% against {baseline}%"),
            (true, _) => {
                format!("has a rate of {agent}% against {baseline}%, where {way} is better")
            }
            (false, _) => format!("averages {agent} against {baseline}, where {way} is better"),
        };
        let (wins, losses) = if self.lower_is_better {
            (effect.lower, effect.higher)
        } else {
            (effect.higher, effect.lower)
        };
        let ties = effect.tasks - self.differing();
        format!(
            "Over {tasks}, {} {levels}. It wins {wins}, loses {losses} and ties {ties}.",
            quoted(&self.agent)
        )
    }

    fn range(&self) -> Option<String> {
        let points = if self.pass_fail { " points" } else { "" };
        let Some((low, high)) = self.overall.welch else {
            let cause = self.overall.unavailable.as_ref()?;
            return Some(format!("A range for the difference is unavailable: {cause}."));
        };
        let possible = |end: f64| if self.pass_fail { end.clamp(-1.0, 1.0) } else { end };
        Some(format!(
            "The difference is {}{points}. The true one, over all tasks like these, is probably between {} and {} ({}% confidence).",
            self.signed(self.overall.difference),
            self.signed(possible(low)),
            self.signed(possible(high)),
            number(100.0 * self.confidence),
        ))
    }

    fn luck(&self) -> Option<String> {
        let p = self.overall.holm_p.filter(|_| self.differing() > 0)?;
        let often = match p {
            ..0.001 => "less than 1 time in 1000".to_owned(),
            ..0.1 => format!("about 1 time in {:.0}", 1.0 / p),
            ..0.95 => format!("about {:.0}% of the time", 100.0 * p),
            _ => "nearly always".to_owned(),
        };
        let allowing = if self.tests > 1 {
            format!(", allowing for the {} comparisons made", self.tests)
        } else {
            String::new()
        };
        Some(format!(
            "If the two were equally good, luck would give a gap this large {often}{allowing}."
        ))
    }

    fn caution(&self) -> Option<String> {
        let differing = self.differing();
        let spans_zero = self.overall.welch.map(|(low, high)| low <= 0.0 && 0.0 <= high);
        // Even if every differing task went one way, p would be 2 in 2^differing.
        let hopeless = 2.0 * 0.5_f64.powi(differing.min(64) as i32) > 1.0 - self.confidence;
        let few = format!("They differ on only {differing} of the tasks");
        Some(match self.verdict {
            Verdict::Unavailable => return None,
            Verdict::Unclear if differing == 0 => "Other tasks might still tell them apart.".to_owned(),
            Verdict::Unclear if hopeless => format!("{few}, too few to rule out luck whichever way they fell. Run more tasks."),
            Verdict::Unclear if spans_zero == Some(false) => {
                "The range leaves out 0, but the answer follows the test, which is stricter here. More tasks would settle it.".to_owned()
            }
            Verdict::Unclear => "That does not show that they are equal. More tasks would narrow the range.".to_owned(),
            Verdict::Borderline => "That is right at the threshold. More tasks would settle it.".to_owned(),
            _ if spans_zero == Some(true) => "The range still takes in 0, so the size of the difference is in doubt.".to_owned(),
            _ if differing < FEW && spans_zero.is_some() => format!("{few}, so the range is rough."),
            _ => return None,
        })
    }
}
