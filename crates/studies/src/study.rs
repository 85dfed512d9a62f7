//! The ten studies by name.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Study {
    Absence,
    Recall,
    Practice,
    Transfer,
    Scene,
    Encoding,
    SourceGaze,
    Attention,
    Blanket,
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

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|study| study.name() == name)
    }

    /// Such as `source-gaze`.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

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
