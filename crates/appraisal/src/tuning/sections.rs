//! The named numbers of a tuning. Each is declared once, with its meaning, its published value and
//! its range; validation and the reference page both read that declaration.

use serde::{Deserialize, Serialize};

use super::setting::{Number, Setting, Switch, UNBOUNDED};

macro_rules! sections {
    ($(#[doc = $about:literal] $name:ident {
        $($(#[doc = $meaning:literal])+ $field:ident: $type:ty = $published:expr, $range:expr;)+
    })+) => {$(
        #[doc = $about]
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $meaning])+ pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self::PUBLISHED
            }
        }

        impl $name {
            pub(super) const PUBLISHED: Self = Self { $($field: $published,)+ };

            pub(super) fn settings(&self, table: &str) -> Vec<Setting> {
                vec![$(Setting {
                    key: format!("{table}.{}", stringify!($field)),
                    value: self.$field.number(),
                    range: $range,
                    meaning: concat!($($meaning),+),
                }),+]
            }
        }
    )+};
}

sections! {
    /// The `decay` table.
    Decay {
        /// The half-life of factors and of arousal.
        factor_half_life_ms: u64 = 300_000, 1000.0..=UNBOUNDED;
        /// How many times longer the half-life of a grasping is.
        grasping_slower: f64 = 10.0, 1.0..=UNBOUNDED;
        /// The half-life of a seed's potency and evidence.
        seed_half_life_ms: u64 = 1_209_600_000, 60_000.0..=UNBOUNDED;
        /// A factor, an arousal or a recall score below this counts as nothing.
        floor: f64 = 0.02, 0.0..=1.0;
        /// A pause this long ends the mind's streaks. With 0 they never lapse.
        streak_lapse_ms: u64 = 0, 0.0..=UNBOUNDED;
        /// With 1, valence fades along with arousal. With 0, it holds until arousal is gone.
        valence_fades: Switch = Switch::Off, 0.0..=1.0;
        /// With 1, an early timestamp leaves the clock where it is. With 0, it sets the clock back.
        forward_only: Switch = Switch::Off, 0.0..=1.0;
        /// A contact ages the factors by at least this long, however soon it follows the last.
        least_gap_ms: u64 = 0, 0.0..=UNBOUNDED;
    }

    /// The `expectation` table.
    Expecting {
        /// With 1, a seed predicts by its forecast of outcomes. With 0, by its mean valence.
        from_outcomes: Switch = Switch::Off, 0.0..=1.0;
        /// How many contacts it takes for a prediction to be trusted in full.
        confident_after: u32 = 4, 1.0..=UNBOUNDED;
        /// The least weight that the latest outcome has in the forecast.
        recency: f64 = 0.5, 0.0..=1.0;
        /// The share of its intensity that lands when a contact brings no surprise.
        felt_when_expected: f64 = 0.45, 0.0..=1.0;
    }

    /// The `valence` table.
    Valence {
        /// The valence of a favorable action or check.
        sukha: f64 = 0.6, 0.0..=1.0;
        /// The valence of an adverse action or check.
        duhkha: f64 = -0.6, -1.0..=0.0;
        /// The valence of a favorable reading, message or hunch.
        saumanasya: f64 = 0.8, 0.0..=1.0;
        /// The valence of an adverse reading, message or hunch.
        daurmanasya: f64 = -0.8, -1.0..=0.0;
    }

    /// The `thresholds` table.
    Thresholds {
        /// The surprise from which an outcome is news.
        news: f64 = 0.6, 0.0..=1.0;
        /// The surprise up to which an outcome counts as predicted.
        expected: f64 = 0.25, 0.0..=1.0;
        /// The grip from which a correction is resisted.
        tight_grip: f64 = 0.5, 0.0..=1.0;
        /// The length from which the rule `favorable_streak` fires.
        favorable_streak: u32 = 3, 1.0..=UNBOUNDED;
        /// The length from which the rule `adverse_streak` fires.
        adverse_streak: u32 = 2, 1.0..=UNBOUNDED;
        /// The length from which the rule `long_adverse_streak` fires.
        long_adverse_streak: u32 = 4, 1.0..=UNBOUNDED;
        /// How many earlier contacts a bad record needs before the rule `entrenched` fires.
        entrenched: u32 = 3, 1.0..=UNBOUNDED;
    }

    /// The `seeds` table.
    Seeding {
        /// The share of its missing potency that a seed gains from any contact.
        gain: f64 = 0.25, 0.0..=1.0;
        /// The further share that it gains at intensity 1.
        gain_per_intensity: f64 = 0.35, 0.0..=1.0;
        /// How many seeds a store keeps.
        most: usize = 2000, 1.0..=UNBOUNDED;
        /// The length at which a lesson is cut.
        lesson_chars: usize = 500, 1.0..=UNBOUNDED;
    }

    /// The `recall` table.
    Recall {
        /// The weight of another situation of the same kind, where the situation's own seed has 1.
        related: f64 = 0.5, 0.0..=1.0;
        /// How much a match between the mind's valence and a seed's helps the seed.
        mood: f64 = 0.3, 0.0..=1.0;
        /// How many seeds are recalled for a situation.
        most: usize = 3, 1.0..=UNBOUNDED;
        /// How many seeds are recalled when no situation is given.
        most_overall: usize = 5, 1.0..=UNBOUNDED;
    }

    /// The `turning` table.
    TurningRules {
        /// The share of a grasping that is left after it is turned.
        grasping_kept: f64 = 0.6, 0.0..=1.0;
        /// The share of a factor that is left after it is turned.
        factor_kept: f64 = 0.35, 0.0..=1.0;
        /// How hard a turning stirs the antidote.
        antidote: f64 = 0.3, 0.0..=1.0;
        /// How many turnings a mind remembers.
        logged: usize = 32, 0.0..=UNBOUNDED;
        /// The length at which a commitment is cut.
        commitment_chars: usize = 1000, 1.0..=UNBOUNDED;
    }

    /// The `report` table.
    Report {
        /// How many leading factors a summary lists.
        factors: usize = 5, 1.0..=UNBOUNDED;
        /// The level from which a summary lists a grasping.
        grasping_shown: f64 = 0.05, 0.0..=1.0;
        /// The level from which a summary adds the grasping's remedy.
        grasping_warning: f64 = 0.5, 0.0..=1.0;
    }
}

impl Decay {
    /// Where a clock that shows `shown_ms` stands after an event at `at_ms`.
    pub(crate) fn clock(&self, shown_ms: i64, at_ms: i64) -> i64 {
        if self.forward_only.is_on() { shown_ms.max(at_ms) } else { at_ms }
    }
}
