//! The list of rules, by their sources.

use std::collections::BTreeSet;
use std::process::ExitCode;

use sakshi_app::rules::{ListRules, ListedRule, RuleListing};
use sakshi_rules::{Effect, Origin};

use crate::operations::call;
use crate::terminal::{
    self, ALERT, BOLD, DIM, ago, beside, clean, clip, counted, paint, wrap, wrap_painted,
};

const MOST_UNCHECKED: usize = 8;
const MOST_FILES_NAMED: usize = 4;
const INDENT: usize = 11;

pub(super) fn run(all: bool, json: bool) -> anyhow::Result<ExitCode> {
    let listing = call(ListRules { with_store: true })?;
    if json {
        terminal::print_json(&listing.rules)?;
    } else {
        let (packs, own): (Vec<_>, Vec<_>) =
            listing.rules.iter().partition(|it| it.origin == Origin::Pack);
        let shown = if all { [&own[..], &packs].concat() } else { own.clone() };
        let groups = shown.chunk_by(|a, b| heading(a) == heading(b));
        let mut lines = Vec::from_iter(groups.flat_map(|group| draw_group(group, all)));
        if own.is_empty() {
            lines.extend(wrap("This project has no rules of its own. They are read from CLAUDE.md, AGENTS.md and GEMINI.md, and written in .sakshi.toml.", terminal::width()));
        }
        lines.extend(wrap(&built_in(&packs), terminal::width()));
        if own.iter().any(|it| it.origin == Origin::Prose && it.enforced) {
            let tip = "A rule that was read from prose denies a call once. `sakshi rules confirm ID` makes it hold, and `sakshi rules off ID` drops one that was misread.";
            lines.extend(wrap_painted(DIM, tip, terminal::width()));
        }
        terminal::print(lines)?;
    }
    listing.unread.iter().for_each(|it| terminal::warning(it));
    listing
        .faults
        .iter()
        .for_each(|it| terminal::error(&format!("{it}; that rule is not in force")));
    Ok(if listing.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn heading(rule: &ListedRule) -> String {
    match rule.origin {
        Origin::Confirmed => "Memories that you have confirmed".to_owned(),
        Origin::Pack => format!("Built in: {}", rule.place.file),
        _ => clean(&rule.place.file),
    }
}

fn draw_group(group: &[&ListedRule], all: bool) -> Vec<String> {
    let (checked, unchecked): (Vec<&ListedRule>, Vec<_>) =
        group.iter().partition(|it| it.rule.is_some());
    let mut lines = Vec::from_iter(group.first().map(|it| paint(BOLD, heading(it))));
    lines.extend(checked.into_iter().flat_map(draw_rule));
    if !unchecked.is_empty() {
        let count = counted(unchecked.len() as u64, "order");
        lines.push(format!(
            "  {count} cannot be checked, and {} left to the agent:",
            if unchecked.len() == 1 { "is" } else { "are" }
        ));
        let most = if all { usize::MAX } else { MOST_UNCHECKED };
        for it in unchecked.iter().take(most) {
            let place = if it.place.line > 0 { it.place.line.to_string() } else { it.id.clone() };
            lines.push(paint(
                DIM,
                clip(&format!("  {place:>7}  {}", clean(&it.text)), terminal::width()),
            ));
        }
        let more = unchecked.len().saturating_sub(most);
        lines.extend(
            (more > 0)
                .then(|| paint(DIM, format!("{:INDENT$}and {more} more; --all lists them", ""))),
        );
    }
    lines.push(String::new());
    lines
}

fn draw_rule(listed: &ListedRule) -> Vec<String> {
    let Some(rule) = &listed.rule else { return Vec::new() };
    let indent = INDENT.max(clean(&listed.id).chars().count() + 4);
    let room = terminal::width().saturating_sub(indent).max(20);
    let effect = match rule.effect {
        _ if !listed.enforced => "off",
        _ if listed.origin == Origin::Pack => "asks",
        Effect::Advise => "advises",
        Effect::Ask => "asks",
        Effect::Deny if listed.holds => "denies",
        Effect::Deny => "denies once",
    };
    let mut facts = vec![effect.to_owned()];
    facts.extend((listed.fired > 0).then(|| format!("fired {}", counted(listed.fired, "time"))));
    facts.extend(
        (listed.place.line > 0 && listed.origin != Origin::Pack)
            .then(|| format!("line {}", listed.place.line)),
    );
    facts.extend((!rule.reason.is_empty()).then(|| clean(&rule.reason)));
    let mut lines = wrap(&sakshi_rulefiles::describe(rule), room);
    lines.push(paint(DIM, clip(&facts.join(" · "), room)));
    lines.extend(
        listed.removed.map(|at| {
            paint(ALERT, format!("An agent removed it {}. It holds for a day.", ago(at)))
        }),
    );
    beside(&format!("  {:1$}", clean(&listed.id), indent - 2), indent, lines)
}

fn built_in(packs: &[&ListedRule]) -> String {
    let names = Vec::from_iter(BTreeSet::from_iter(packs.iter().map(|it| it.place.file.as_str())));
    let fired: u64 = packs.iter().map(|it| it.fired).sum();
    format!(
        "{} guard what is hard to undo ({}), and have fired {}.",
        counted(packs.len() as u64, "built-in rule"),
        names.join(", "),
        counted(fired, "time")
    )
}

/// Such as "3 rules from CLAUDE.md are enforced, and 12 orders cannot be checked".
pub(super) fn summary(listing: &RuleListing) -> String {
    let own = || listing.rules.iter().filter(|it| it.origin != Origin::Pack);
    let mut files = Vec::from_iter(own().map(|it| &it.place.file).chain(&listing.files).cloned());
    let mut seen = BTreeSet::new();
    files.retain(|it| seen.insert(it.clone()));
    if files.is_empty() {
        return "only the built-in ones, as there is no CLAUDE.md, AGENTS.md or the like here"
            .to_owned();
    }
    let more = files.split_off(files.len().min(MOST_FILES_NAMED)).len();
    files.extend((more > 0).then(|| format!("and {more} more")));
    let enforced = own().filter(|it| it.enforced).count();
    let unchecked = counted((own().count() - enforced) as u64, "order");
    format!("{enforced} enforced from {}; {unchecked} cannot be checked", files.join(", "))
}
