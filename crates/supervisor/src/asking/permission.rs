//! The answers to "may this run?".

use super::assent;

/// What a person can say about a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// It may run one time.
    AllowOnce,
    /// It may not.
    Refuse,
    /// It may run in this project without asking.
    Always,
    /// It may never run in this project.
    Never,
}

impl Permission {
    /// The options, in the order in which they are offered.
    pub const ALL: [Self; 4] = [Self::AllowOnce, Self::Refuse, Self::Always, Self::Never];

    /// The option's label.
    pub fn label(self) -> &'static str {
        match self {
            Self::AllowOnce => "Allow once",
            Self::Refuse => "Refuse",
            Self::Always => "Always allow in this project",
            Self::Never => "Never allow in this project",
        }
    }

    /// What an answer means. Words that are not a plain yes refuse.
    pub fn of(answer: &str) -> Self {
        let said = answer.trim().trim_end_matches(['.', '!']).to_lowercase();
        let said = said.trim_end_matches("please").trim_end_matches([' ', ',']).to_owned();
        let labelled = Self::ALL.into_iter().find(|it| it.label().to_lowercase() == said);
        labelled.unwrap_or(match said.as_str() {
            "always" | "always allow" => Self::Always,
            "never" | "never allow" => Self::Never,
            said if assent::is_yes(said) => Self::AllowOnce,
            _ => Self::Refuse,
        })
    }

    /// Whether the command may run.
    pub fn allows(self) -> bool {
        matches!(self, Self::AllowOnce | Self::Always)
    }

    /// Whether the answer is kept as a grant.
    pub fn is_kept(self) -> bool {
        matches!(self, Self::Always | Self::Never)
    }
}

#[cfg(test)]
mod tests {
    use super::Permission;

    #[test]
    fn only_a_plain_yes_allows() {
        for said in ["Allow once", "yes", "Go ahead.", "ALWAYS", "sure", "yes, but only this once"]
        {
            assert!(Permission::of(said).allows(), "{said}");
        }
        for said in [
            "",
            "Never allow in this project",
            "don't allow",
            "yes, but only the topic branch",
            "maybe",
        ] {
            assert!(!Permission::of(said).allows(), "{said}");
        }
    }
}
