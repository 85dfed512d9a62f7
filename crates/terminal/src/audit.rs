//! An audit: for a terminal, for a pull request, and for the programs that read such results.

mod github;
mod sarif;

use sakshi_app::audit::{Accepted, AcceptedBy, Audited, Finding, Unread};

use crate::{ALERT, BOLD, DIM, clean, counted, paint, wrap, wrap_painted};
pub use github::annotations;
pub use sarif::sarif;

const HOW_TO_ACCEPT: &str = "If a change is meant, say why: in a comment `sakshi-accept: REASON` on its line or the line above, in a commit's trailer `Sakshi-Accept: PATH: REASON`, or with `--accept 'PATH: REASON'`.";
const INDENT: &str = "  ";

/// Its warnings are left for standard error.
pub fn text(audited: &Audited, width: usize) -> Vec<String> {
    let indented = |text: &str| {
        wrap(text, width - INDENT.len()).into_iter().map(|line| format!("{INDENT}{line}"))
    };
    let mut lines = Vec::new();
    for (finding, acceptance) in all_findings(audited) {
        let style = if acceptance.is_some() { DIM } else { ALERT };
        let place = paint(BOLD, clean(&place(finding)));
        lines.push(format!("{place}  {}", paint(style, title(finding))));
        lines.extend(indented(&finding.detail));
        if let Some(Accepted { reason, by, .. }) = acceptance {
            lines.extend(indented(&format!("{}: {reason}", accepted_by(*by))));
        }
        lines.push(String::new());
    }
    lines.extend(audited.unread.iter().flat_map(|it| wrap_painted(ALERT, &not_read(it), width)));
    lines.extend(wrap(&summary(audited), width));
    if !audited.findings.is_empty() {
        lines.extend(wrap_painted(DIM, HOW_TO_ACCEPT, width));
    }
    lines
}

/// All that comes from the diff is in code spans, where there are no links and no mentions.
pub fn markdown(audited: &Audited) -> Vec<String> {
    let finding = |(finding, acceptance): (&Finding, Option<&Accepted>)| {
        let accepted =
            acceptance.map(|it| format!("\\\n  {}: {}", accepted_by(it.by), code(&it.reason)));
        let (place, detail) = (code(&place(finding)), code(&finding.detail));
        format!("- {place} **{}**\\\n  {detail}{}", title(finding), accepted.unwrap_or_default())
    };
    let unread = |it: &Unread| format!("- {} **not read**: {}", code(&it.path), code(&it.cause));
    let items = all_findings(audited)
        .map(finding)
        .chain(audited.unread.iter().map(unread))
        .chain(audited.warnings.iter().map(|it| format!("- **Warning:** {}", code(it))));
    let advice = if audited.findings.is_empty() { "" } else { HOW_TO_ACCEPT };
    let paragraphs =
        ["### sakshi audit", &summary(audited), &Vec::from_iter(items).join("\n"), advice];
    vec![Vec::from_iter(paragraphs.into_iter().filter(|it| !it.is_empty())).join("\n\n")]
}

/// A code span that its text cannot close, since its fence has more backticks.
fn code(text: &str) -> String {
    let text = clean(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// Those that stand, and then those that are accepted.
fn all_findings(audited: &Audited) -> impl Iterator<Item = (&Finding, Option<&Accepted>)> {
    let accepted = audited.accepted.iter().map(|it| (&it.finding, Some(it)));
    audited.findings.iter().map(|it| (it, None)).chain(accepted)
}

fn place(finding: &Finding) -> String {
    format!("{}:{}", finding.path, finding.line)
}

fn title(finding: &Finding) -> String {
    format!("{} ({})", finding.kind, finding.rule)
}

fn accepted_by(by: AcceptedBy) -> &'static str {
    match by {
        AcceptedBy::Comment => "Accepted by a comment",
        AcceptedBy::Trailer => "Accepted by a commit",
        AcceptedBy::Flag => "Accepted by a flag",
    }
}

fn not_read(Unread { path, cause }: &Unread) -> String {
    format!("{path} was not read: {cause}.")
}

fn summary(audited: &Audited) -> String {
    let findings = match audited.findings.len() {
        0 => "No findings".to_owned(),
        count => counted(count as u64, "finding"),
    };
    let accepted = match audited.accepted.len() {
        0 => String::new(),
        count => format!(", besides {count} accepted"),
    };
    format!("{findings} in {}{accepted}.", counted(audited.files as u64, "changed file"))
}
