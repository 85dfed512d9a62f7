//! The ten studies by name.

use std::fmt;

macro_rules! studies {
    ($($study:ident: $name:literal, $question:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Study {
            $(#[doc = $question] $study,)*
        }

        impl Study {
            /// In the paper's order.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$study),*];

            /// Such as `source-gaze`.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn question(self) -> &'static str {
                [$($question),*][self as usize]
            }

            /// The text of its built-in GNN declaration.
            pub fn declaration(self) -> &'static str {
                [$(include_str!(concat!("../models/", $name, ".gnn.md"))),*][self as usize]
            }
        }
    };
}

studies! {
    Absence: "absence", "Is seeing nothing the same as having no record?";
    Recall: "recall", "Does replaying positive events improve prediction?";
    Practice: "practice", "When is it worth paying to question a model?";
    Transfer: "transfer", "Does what recall taught change where an agent looks?";
    Scene: "scene", "Which helps more: an open model, or a curious policy?";
    Encoding: "encoding", "Can an agent learn how its own view is encoded?";
    SourceGaze: "source-gaze", "What do the source notebooks really compute?";
    Attention: "attention", "Where does an agent look, given a template?";
    Blanket: "blanket", "Can a boundary be found from correlations alone?";
    Calibration: "calibration", "How often does an interval hold the truth?";
}

impl Study {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|study| study.name() == name)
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
}

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
