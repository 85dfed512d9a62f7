//! Manifesting: which seeds come to mind. Recall changes nothing.

use serde::Serialize;

use crate::{Mind, Seed, Seeds, Tuning};

/// A seed that came to mind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recalled<'a> {
    /// Its key.
    pub situation: &'a str,
    /// How readily it came.
    pub score: f64,
    /// The seed as stored.
    pub seed: &'a Seed,
}

impl Seeds {
    /// The seeds that bear on a situation, best first: its own, and others of the same `kind:`.
    /// Those whose valence matches the mind's mood come more readily.
    pub fn manifest(
        &self,
        tuning: &Tuning,
        mind: &Mind,
        at_ms: i64,
        situation: &str,
    ) -> Vec<Recalled<'_>> {
        let mood = mind.at(tuning, at_ms).tone().valence;
        let kind = situation.find(':').filter(|colon| *colon > 0).map(|it| &situation[..=it]);
        self.best(tuning.recall.most, |key, seed| {
            let related = kind.is_some_and(|kind| key.starts_with(kind));
            let weight =
                if key == situation { 1.0 } else { related.then_some(tuning.recall.related)? };
            let congruence = 1.0 + tuning.recall.mood * mood * seed.valence;
            let score = seed.potency_at(tuning, at_ms) * weight * congruence;
            (score >= tuning.decay.floor).then_some(score)
        })
    }

    /// The most potent seeds, whatever their situation, best first.
    pub fn strongest(&self, tuning: &Tuning, at_ms: i64) -> Vec<Recalled<'_>> {
        self.best(tuning.recall.most_overall, |_, seed| Some(seed.potency_at(tuning, at_ms)))
    }

    fn best(&self, most: usize, score: impl Fn(&str, &Seed) -> Option<f64>) -> Vec<Recalled<'_>> {
        let scored =
            |(situation, seed)| Some(Recalled { situation, score: score(situation, seed)?, seed });
        let mut recalled: Vec<_> = self.iter().filter_map(scored).collect();
        recalled.sort_by(|a, b| b.score.total_cmp(&a.score));
        recalled.truncate(most);
        recalled
    }
}
