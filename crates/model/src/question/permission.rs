//! The answers to "may this run?".

/// The first release's label for [`Permission::Always`], which its stored asks still have.
const ALWAYS_ANYWHERE: &str = "Always allow in this project";

/// What a person can say about a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    AllowOnce,
    Refuse,
    /// It may run in this worktree and on this branch without asking.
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
            Self::Always => "Always allow in this project, for this worktree and branch",
            Self::Never => "Never allow in this project",
        }
    }

    /// The option with exactly this label.
    pub fn labelled(label: &str) -> Option<Self> {
        let known = Self::ALL.into_iter().find(|it| it.label() == label);
        known.or((label == ALWAYS_ANYWHERE).then_some(Self::Always))
    }

    /// What a recorded answer means. Anything but an option's label refuses.
    pub fn of(answer: &str) -> Self {
        Self::labelled(answer).unwrap_or(Self::Refuse)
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
    fn only_an_allowing_option_allows() {
        let allowing = Permission::ALL.map(|it| Permission::of(it.label()).allows());
        assert_eq!(allowing, [true, false, true, false]);
        for said in ["", "ok", "yes", "Go ahead.", "always", "Allow once, if the tests pass"] {
            assert_eq!(Permission::of(said), Permission::Refuse, "{said}");
        }
    }
}
