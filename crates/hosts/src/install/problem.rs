//! What keeps an installation from working, and how to mend it.

use std::path::Path;

use sakshi_settings::SettingsError;

use crate::host::Host;

/// Something that keeps our hooks from running as they should.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// What is wrong, without a full stop.
    pub detail: String,
    /// What to do about it, as one sentence.
    pub remedy: String,
}

impl Problem {
    pub(crate) fn new(detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { detail: detail.into(), remedy: remedy.into() }
    }

    /// One of the host's own settings turns the hooks off.
    pub(crate) fn switched_off(setting: &str, file: &Path) -> Self {
        Self::new(
            format!("`{setting}` in {} turns sakshi's hooks off", file.display()),
            format!("Change `{setting}` there if you want sakshi to run."),
        )
    }

    pub(crate) fn untrusted_folder(host: Host, folder: &Path) -> Self {
        let (name, folder) = (host.name(), folder.display());
        Self::new(
            format!("{name} does not trust {folder}, and will not run sakshi's hooks there"),
            format!("Start `{}` in that folder, and trust the folder when asked.", host.id()),
        )
    }

    pub fn with_remedy(&self) -> String {
        format!("{}. {}", self.detail, self.remedy)
    }
}

impl From<SettingsError> for Problem {
    fn from(error: SettingsError) -> Self {
        Self::new(error.to_string(), "Mend that file; sakshi does not touch it until then.")
    }
}
