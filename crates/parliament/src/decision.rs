//! The result of a vote, complete enough to be stored and drawn again without its debate.

use serde::{Deserialize, Serialize};

use crate::chamber::{self, Chamber};
use crate::{Debate, InvalidDebate, Voice, flip};

/// What was chosen, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The debate's goal.
    pub goal: Option<String>,
    /// The winning action, or `None` when every action is vetoed: a veto is never overruled.
    pub chosen: Option<String>,
    /// The best of the other actions that are not vetoed.
    pub runner_up: Option<String>,
    /// The winner's lead over the runner-up; `None` without one.
    pub margin: Option<f64>,
    /// Every action, in the debate's order.
    pub actions: Vec<Tally>,
    /// The voices that lost, the most aggrieved first.
    pub dissenters: Vec<Dissent>,
    /// The smallest change of one voice's strength that changes `chosen`, if any does.
    pub flip: Option<Flip>,
    /// The voices as they were seated, silent ones included.
    pub voices: Vec<Voice>,
    /// What each voice would argue about each action at strength 1: a row for each voice. With
    /// these the vote can be counted again at other strengths.
    pub stances: Vec<Vec<f64>>,
}

/// How one action fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The action's name.
    pub name: String,
    /// Its arguments and its bonus, added up.
    pub score: f64,
    /// What was said about it, in the order of the voices. A silent voice is left out.
    pub arguments: Vec<Argument>,
    /// The commitment bonus, if this is the action under way; otherwise 0.
    pub bonus: f64,
    /// The voices that rule it out.
    pub vetoed_by: Vec<String>,
}

/// What one voice says about one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    /// The voice's name.
    pub voice: String,
    /// What the voice judges by.
    pub criterion: Option<String>,
    /// Positive for the action, negative against it, never 0.
    pub weight: f64,
}

/// A voice that argued against the winner, or more warmly for something else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dissent {
    /// The voice's name.
    pub voice: String,
    /// The action it likes best; `None` if it opposes the winner and likes nothing better.
    pub prefers: Option<String>,
    /// How much more it argued for that action, or else how much it argued against the winner.
    pub by: f64,
}

/// One voice's strength, changed just enough to change the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flip {
    /// The voice's name.
    pub voice: String,
    /// Its strength in the debate.
    pub from: f64,
    /// The nearest strength at which the result differs; 0 or more.
    pub to: f64,
    /// What is chosen then; `None` if every action is then vetoed.
    pub chosen: Option<String>,
}

impl Decision {
    /// The tally of the chosen action.
    pub fn winner(&self) -> Option<&Tally> {
        self.actions.iter().find(|tally| Some(&tally.name) == self.chosen.as_ref())
    }

    pub(crate) fn of(chamber: &Chamber<'_>) -> Self {
        let debate = chamber.debate;
        let name = |action: usize| debate.actions[action].name.clone();
        let count = chamber.count();
        let chosen = chamber::winner(&count, None);
        let runner_up = chamber::winner(&count, chosen);
        let margin = chosen.zip(runner_up).map(|(first, second)| {
            let (first, second) = (count[first], count[second]);
            if first.ties_with(&second) { 0.0 } else { (first.score - second.score).max(0.0) }
        });
        let flip = flip::smallest(chamber, &count, chosen).map(|found| Flip {
            voice: debate.voices[found.voice].name.clone(),
            from: debate.voices[found.voice].strength,
            to: found.strength,
            chosen: found.winner.map(name),
        });
        let tallies = count.iter().enumerate().map(|(action, it)| tally(chamber, action, it.score));
        Self {
            goal: debate.goal.clone(),
            chosen: chosen.map(name),
            runner_up: runner_up.map(name),
            margin,
            actions: tallies.collect(),
            dissenters: chosen.map_or_else(Vec::new, |chosen| dissenters(chamber, chosen)),
            flip,
            voices: debate.voices.clone(),
            stances: chamber.stances.clone(),
        }
    }
}

fn tally(chamber: &Chamber<'_>, action: usize, score: f64) -> Tally {
    let (mut arguments, mut vetoed_by) = (Vec::new(), Vec::new());
    for (index, voice) in chamber.debate.voices.iter().enumerate() {
        let weight = chamber.argument(index, action);
        if weight != 0.0 {
            let criterion = voice.criterion.clone();
            arguments.push(Argument { voice: voice.name.clone(), criterion, weight });
        }
        if chamber.is_veto(index, weight) {
            vetoed_by.push(voice.name.clone());
        }
    }
    let name = chamber.debate.actions[action].name.clone();
    Tally { name, score, arguments, bonus: chamber.bonus(action), vetoed_by }
}

fn dissenters(chamber: &Chamber<'_>, chosen: usize) -> Vec<Dissent> {
    let debate = chamber.debate;
    let dissent = |(index, voice): (usize, &Voice)| {
        let argument = |action| chamber.argument(index, action);
        let better = |best, other| if argument(other) > argument(best) { other } else { best };
        let favourite = (0..debate.actions.len()).fold(chosen, better);
        let (prefers, by) = if favourite == chosen {
            (None, -argument(chosen))
        } else {
            (Some(debate.actions[favourite].name.clone()), argument(favourite) - argument(chosen))
        };
        (by > 0.0).then(|| Dissent { voice: voice.name.clone(), prefers, by })
    };
    let mut dissenters: Vec<_> = debate.voices.iter().enumerate().filter_map(dissent).collect();
    dissenters.sort_by(|a, b| b.by.total_cmp(&a.by));
    dissenters
}

impl Debate {
    /// Holds the vote and explains it.
    pub fn decide(&self) -> Result<Decision, InvalidDebate> {
        self.validate()?;
        Ok(Decision::of(&Chamber::seat(self)))
    }
}
