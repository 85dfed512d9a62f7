//! The arithmetic of the vote, on indices. Names come back in `decision`.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::{Debate, archetype_key};

/// Numbers this close, relative to their size, are equal: 0.1 + 0.2 must tie with 0.3.
const ROUNDING: f64 = 1e-12;

/// A valid debate, with what each voice makes of each action worked out once.
pub(crate) struct Chamber<'a> {
    pub(crate) debate: &'a Debate,
    /// Arguments at strength 1, a row for each voice.
    pub(crate) stances: Vec<Vec<f64>>,
}

/// Where one action stands after the count.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) score: f64,
    pub(crate) vetoes: usize,
    /// The sizes of the arguments added up, which is what rounding error grows with.
    volume: f64,
}

impl Standing {
    pub(crate) fn ties_with(&self, other: &Self) -> bool {
        (self.score - other.score).abs() <= ROUNDING * self.volume.max(other.volume)
    }
}

impl<'a> Chamber<'a> {
    pub(crate) fn seat(debate: &'a Debate) -> Self {
        let relevance = by_archetype(&debate.relevance);
        let actions = Vec::from_iter(debate.actions.iter().map(|it| by_archetype(&it.affinity)));
        let stances = debate.voices.iter().map(|voice| {
            let key = archetype_key(&voice.archetype);
            let relevance = relevance(&voice.archetype, &key).unwrap_or(1.0);
            let affinities = actions.iter().map(|affinity| affinity(&voice.archetype, &key));
            affinities.map(|it| relevance * voice.valence * it.unwrap_or(0.0)).collect()
        });
        Self { debate, stances: stances.collect() }
    }

    /// How much a voice's argument about an action grows with each unit of its strength.
    pub(crate) fn stance(&self, voice: usize, action: usize) -> f64 {
        self.stances[voice][action]
    }

    pub(crate) fn argument(&self, voice: usize, action: usize) -> f64 {
        self.debate.voices[voice].strength * self.stance(voice, action)
    }

    /// Whether an argument by this voice is a veto.
    pub(crate) fn is_veto(&self, voice: usize, argument: f64) -> bool {
        self.debate.voices[voice].veto.is_some_and(|veto| -argument >= veto * (1.0 - ROUNDING))
    }

    pub(crate) fn bonus(&self, action: usize) -> f64 {
        let name = &self.debate.actions[action].name;
        self.debate.commitment.as_ref().filter(|it| it.action == *name).map_or(0.0, |it| it.bonus)
    }

    pub(crate) fn count(&self) -> Vec<Standing> {
        self.count_with(|voice| self.debate.voices[voice].strength)
    }

    /// The count as it would be if the voices had these strengths.
    pub(crate) fn count_with(&self, strength: impl Fn(usize) -> f64) -> Vec<Standing> {
        let count_one = |action| {
            let bonus = self.bonus(action);
            let mut standing = Standing { score: 0.0, vetoes: 0, volume: bonus };
            for voice in 0..self.stances.len() {
                let argument = strength(voice) * self.stance(voice, action);
                standing.score += argument;
                standing.volume += argument.abs();
                standing.vetoes += usize::from(self.is_veto(voice, argument));
            }
            standing.score += bonus;
            standing
        };
        (0..self.debate.actions.len()).map(count_one).collect()
    }
}

/// Looks an archetype up as it is spelled, and else by its key.
fn by_archetype(table: &IndexMap<String, f64>) -> impl Fn(&str, &str) -> Option<f64> {
    let by_key: HashMap<_, _> =
        table.iter().rev().map(|(name, value)| (archetype_key(name), *value)).collect();
    move |name, key| table.get(name).or_else(|| by_key.get(key)).copied()
}

/// The earliest of the best actions that no veto rules out, leaving `except` aside.
pub(crate) fn winner(count: &[Standing], except: Option<usize>) -> Option<usize> {
    let mut open =
        count.iter().enumerate().filter(|(action, it)| it.vetoes == 0 && Some(*action) != except);
    let (_, best) = open.clone().max_by(|(_, a), (_, b)| a.score.total_cmp(&b.score))?;
    open.find(|(_, standing)| standing.ties_with(best)).map(|(action, _)| action)
}
