//! The ten studies by name.

use std::fmt;

/// One of the paper's studies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Study {
    /// An observed absence, a missing record, and harm avoided.
    Absence,
    /// Replaying positive events.
    Recall,
    /// Paying to inquire.
    Practice,
    /// Learned channels carried into a scene.
    Transfer,
    /// Choosing where to look.
    Scene,
    /// Learning a scene and its encoding together.
    Encoding,
    /// The source notebooks, rebuilt.
    SourceGaze,
    /// Attention under a given template.
    Attention,
    /// Finding a Markov blanket.
    Blanket,
    /// How often the intervals are right.
    Calibration,
}

impl Study {
    /// All of them, in the paper's order.
    pub const ALL: [Self; 10] = [
        Self::Absence,
        Self::Recall,
        Self::Practice,
        Self::Transfer,
        Self::Scene,
        Self::Encoding,
        Self::SourceGaze,
        Self::Attention,
        Self::Blanket,
        Self::Calibration,
    ];

    /// The study with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|study| study.name() == name)
    }

    /// Such as `source-gaze`.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// What it asks.
    pub fn question(self) -> &'static str {
        self.facts().1
    }

    /// The text of its built-in GNN declaration.
    pub fn declaration(self) -> &'static str {
        self.facts().2
    }

    /// The studies whose declarations it also reads.
    pub fn builds_on(self) -> &'static [Self] {
        match self {
            Self::Transfer => &[Self::Recall],
            Self::Scene => &[Self::Transfer, Self::Recall],
            Self::Encoding => &[Self::Scene],
            _ => &[],
        }
    }

    fn facts(self) -> (&'static str, &'static str, &'static str) {
        macro_rules! study {
            ($name:literal, $question:literal) => {
                ($name, $question, include_str!(concat!("../models/", $name, ".gnn.md")))
            };
        }
        match self {
            Self::Absence => study!("absence", "Is seeing nothing the same as having no record?"),
            Self::Recall => study!("recall", "Does replaying positive events improve prediction?"),
            Self::Practice => study!("practice", "When is it worth paying to question a model?"),
            Self::Transfer => {
                study!("transfer", "Does what recall taught change where an agent looks?")
            }
            Self::Scene => study!("scene", "Which helps more: an open model, or a curious policy?"),
            Self::Encoding => study!("encoding", "Can an agent learn how its own view is encoded?"),
            Self::SourceGaze => {
                study!("source-gaze", "What do the source notebooks really compute?")
            }
            Self::Attention => study!("attention", "Where does an agent look, given a template?"),
            Self::Blanket => study!("blanket", "Can a boundary be found from correlations alone?"),
            Self::Calibration => {
                study!("calibration", "How often does an interval hold the truth?")
            }
        }
    }
}

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
