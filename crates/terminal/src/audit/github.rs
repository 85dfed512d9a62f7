//! GitHub's workflow commands, which put findings beside the lines of a pull request.

use sakshi_app::audit::Audited;

use super::{HOW_TO_ACCEPT, accepted_by, all_findings, not_read, place, summary, title};
use crate::clean;

/// Text from the diff is only ever inside a command, since the runner looks for commands in any other line.
pub fn annotations(audited: &Audited) -> Vec<String> {
    let mut lines = Vec::new();
    for (finding, acceptance) in all_findings(audited) {
        let level = if acceptance.is_some() { "notice" } else { "error" };
        let (file, title) = (property(&finding.path), property(&title(finding)));
        // The log shows only the message, so that names the place too.
        let what = message(&format!("{}: {}", place(finding), finding.detail));
        let then = match acceptance {
            Some(it) => message(&format!("{}: {}", accepted_by(it.by), it.reason)),
            None => message(HOW_TO_ACCEPT),
        };
        lines.push(format!(
            "::{level} file={file},line={},title={title}::{what}%0A{then}",
            finding.line
        ));
    }
    for file in &audited.unread {
        lines.push(format!(
            "::warning file={}::{}",
            property(&file.path),
            message(&not_read(file))
        ));
    }
    lines.extend(audited.warnings.iter().map(|it| format!("::warning::{}", message(it))));
    lines.push(summary(audited));
    lines
}

fn message(text: &str) -> String {
    clean(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
