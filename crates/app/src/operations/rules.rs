//! The rules in force in a project: listing them, confirming one, and switching one off.

use std::collections::HashMap;

use anyhow::Context as _;
use jiff::Timestamp;
use sakshi_detectors::breach::{BROKEN_RULE, mute_of_rule};
use sakshi_detectors::lessons::KNOWN_TRAP;
use sakshi_rulefiles::{ProjectRules, Survey, Unchecked};
use sakshi_rules::{Effect as RuleEffect, Entry, Origin, Rule, Source};
use sakshi_store::memory::MemoryFilter;
use sakshi_store::{Store, StoreError};
use sakshi_text::{Digest, path};
use serde::Serialize;

use super::memory::{ListMemories, Realm};
use super::mutes::{ListMutes, SetMute};
use crate::{Access, Context, Effect, Error, Operation, Result};

const MOST_RUNS: usize = 5_000;

/// One rule, or one order that cannot be checked.
#[derive(Debug, Serialize)]
pub struct ListedRule {
    pub id: String,
    /// What it is about, or `unchecked`.
    pub kind: String,
    /// Its file and line, its pack or its memory.
    pub source: String,
    /// The sentence that it was read from, or else what it demands.
    pub text: String,
    /// Whether calls are checked against it.
    pub enforced: bool,
    pub origin: Origin,
    pub effect: Option<RuleEffect>,
    /// Whether it holds against insisting.
    pub holds: bool,
    /// How many of the project's stored events have broken it.
    pub fired: u64,
    /// When an agent took it out of its file.
    pub removed: Option<Timestamp>,
    pub rule: Option<Rule>,
    #[serde(skip)]
    pub place: Source,
}

#[derive(Debug)]
pub struct RuleListing {
    /// In the order of their files and lines.
    pub rules: Vec<ListedRule>,
    /// The files of prose that were read.
    pub files: Vec<String>,
    /// Each written rule that is not in force, with its place and cause.
    pub faults: Vec<String>,
    /// Each file of prose that was not read whole.
    pub unread: Vec<String>,
}

/// Lists the rules of the working directory's project.
pub struct ListRules {
    /// Whether to open the store, for confirmed memories, switches and counts.
    pub with_store: bool,
}

impl Operation for ListRules {
    const NAME: &'static str = "list_rules";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = RuleListing;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Survey { entries, unchecked, faults, unread, files, .. } = survey(cx);
        let mut rules = Vec::from_iter(entries.into_iter().map(ListedRule::of));
        rules.extend(unchecked.into_iter().map(ListedRule::unchecked));
        let rank = |it: &ListedRule| files.iter().position(|file| *file == it.place.file);
        rules.sort_by_cached_key(|it| (rank(it), it.place.file.clone(), it.place.line));
        if self.with_store {
            rules.extend(confirmed(cx)?);
        }
        rules.extend(sakshi_hazards::packs().entries().cloned().map(ListedRule::of));
        if self.with_store {
            let (fired, mut mutes) = (cx.read(|store| fired(store, cx))?, cx.call(ListMutes)?);
            mutes.retain(|it| it.project.as_deref().is_none_or(|it| it == cx.project.name()));
            for it in &mut rules {
                let kind = match it.origin {
                    Origin::Pack => sakshi_detectors::destructive::DESTRUCTIVE,
                    Origin::Confirmed => KNOWN_TRAP,
                    _ => BROKEN_RULE,
                };
                let switches = [mute_of_rule(&it.id), sakshi_detectors::muting::mute(kind, None)];
                it.enforced &= !mutes.iter().any(|stored| switches.contains(&stored.mute));
                it.fired = fired.get(&it.id).copied().unwrap_or_default();
            }
        }
        Ok(RuleListing { rules, files, faults, unread })
    }
}

fn survey(cx: &Context<'_>) -> Survey {
    let policy = cx.policy().guarding(cx.environment.protected.clone());
    ProjectRules::open(&cx.project, &policy).survey(&policy, cx.now)
}

/// What the user's confirmed memories ban, and those of their orders that ban nothing.
fn confirmed(cx: &Context<'_>) -> Result<Vec<ListedRule>> {
    let filter = MemoryFilter { current: true, ..MemoryFilter::default() };
    let mut listed = Vec::new();
    for memory in cx.call(ListMemories(&Realm::Here, filter))?.iter().filter(|it| it.confirmed) {
        let file = format!("memory {}", memory.id);
        let source = Source { origin: Origin::Confirmed, file, ..Source::default() };
        let (rules, said) = (sakshi_memory::rules(&memory.text), sakshi_memory::said(&memory.text));
        if rules.is_empty() && (said.is_some() || sakshi_memory::is_order(&memory.text)) {
            let text = sakshi_text::excerpt(said.as_ref().unwrap_or(&memory.text), 600);
            let unchecked = ListedRule::unchecked(Unchecked { source: source.clone(), text });
            listed.push(ListedRule { id: memory.id.clone(), ..unchecked });
        }
        let entry = |rule| Entry::new(Rule { id: memory.id.clone(), ..rule }, source.clone());
        listed.extend(rules.into_iter().map(entry).map(ListedRule::of));
    }
    Ok(listed)
}

/// By the id of each rule and memory.
fn fired(store: &Store, cx: &Context<'_>) -> Result<HashMap<String, u64>, StoreError> {
    let mut counts = HashMap::new();
    for run in store.runs(Some(&cx.project), MOST_RUNS)? {
        store.follow(&run, Timestamp::UNIX_EPOCH, |stored| {
            let verdict = stored.verdict;
            let is_trap = verdict.findings.first() == Some(&KNOWN_TRAP);
            let findings = verdict.reasons.into_iter().flat_map(|it| it.findings);
            let lessons = verdict.recalled.into_iter().filter(|_| is_trap);
            let ids = std::collections::BTreeSet::from_iter(
                findings.flat_map(|it| it.rules).map(|it| it.id).chain(lessons),
            );
            ids.into_iter().for_each(|id| *counts.entry(id).or_default() += 1);
            false
        })?;
    }
    Ok(counts)
}

impl ListedRule {
    fn of(entry: Entry) -> Self {
        let (holds, Entry { rule, source }) = (entry.holds(), entry);
        let is_prose = source.origin == Origin::Prose;
        Self {
            id: rule.id.clone(),
            kind: rule.kind().to_string(),
            source: source.to_string(),
            text: if is_prose { rule.reason.clone() } else { rule.describe() },
            enforced: true,
            origin: source.origin,
            effect: Some(rule.effect),
            holds,
            fired: 0,
            removed: source.removed_at.and_then(|at| Timestamp::from_second(at).ok()),
            rule: Some(rule),
            place: source,
        }
    }

    fn unchecked(Unchecked { source, text }: Unchecked) -> Self {
        Self {
            id: format!("u{:06x}", Digest::of(&source.file).and(&text).low_bits(24)),
            kind: "unchecked".to_owned(),
            source: source.to_string(),
            text,
            enforced: false,
            origin: source.origin,
            effect: None,
            holds: false,
            fired: 0,
            removed: None,
            rule: None,
            place: source,
        }
    }
}

impl RuleListing {
    /// The rule with this id, or else the only one whose id starts so.
    pub fn find(&self, id: &str) -> Result<&ListedRule> {
        let mut started = self.rules.iter().filter(|it| !id.is_empty() && it.id.starts_with(id));
        let first = started.next();
        let is_clear = started.all(|it| first.is_some_and(|first| first.id == it.id));
        match (self.rules.iter().find(|it| it.id == id), first) {
            (Some(found), _) => Ok(found),
            (_, Some(found)) if is_clear => Ok(found),
            (_, Some(_)) => {
                Err(Error::Invalid(format!("several rules begin with `{id}`; give more of the id")))
            }
            _ => Err(Error::NotFound(format!(
                "there is no rule `{id}` here; `sakshi rules` lists them"
            ))),
        }
    }
}

/// Makes a rule that was read from prose the user's own, by writing it into their policy.
pub struct ConfirmRule<'a>(pub &'a str);

impl Operation for ConfirmRule<'_> {
    const NAME: &'static str = "confirm_rule";
    const ACCESS: Access = Access::PersonInAnyShell("confirm a rule");
    const EFFECT: Effect = Effect::Adds;
    type Output = Rule;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let listing = cx.call(ListRules { with_store: true })?;
        let ListedRule { id, rule, place, source, .. } = listing.find(self.0)?;
        let Some(rule) = rule else {
            return Err(Error::Invalid(format!(
                "{source} cannot be checked; write a rule for it, or have an agent propose one"
            )));
        };
        if place.origin != Origin::Prose {
            return Err(Error::Invalid(format!(
                "`{id}` is written in {source}, and needs no confirming"
            )));
        }
        let mut rule = Rule { effect: RuleEffect::Deny, ..rule.clone() };
        if !path::is_anchored(&place.file) {
            rule.project = cx.environment.abbreviate(cx.project.name().as_ref());
        }
        if !place.folder.is_empty() {
            let below =
                |it: &String| format!("/{}/**/{}", place.folder, it.trim_start_matches('/'));
            rule.paths = Vec::from_iter(rule.paths.iter().map(below));
            rule.paths.extend(rule.paths.is_empty().then(|| format!("/{}", place.folder)));
        }
        let file = cx.environment.user_policy_file()?;
        let (text, fault) =
            if file.exists() { sakshi_live::policy::read(file) } else { Default::default() };
        fault.map_or(Ok(()), |fault| Err(Error::Invalid(fault)))?;
        let text = format!(
            "{}\n\n# From {}\n{}",
            text.trim_end(),
            sakshi_text::clean(source),
            rule.to_toml()
        );
        sakshi_files::private::replace_durably(file, text.trim_start().as_bytes())
            .with_context(|| format!("cannot write {}", file.display()))?;
        cx.call(SetMute { mute: &mute_of_rule(id), project: Some(&cx.project), muted: false })?;
        Ok(rule)
    }
}

/// Switches a rule off in this project, or on again.
pub struct SwitchRule<'a> {
    pub id: &'a str,
    pub is_on: bool,
}

impl Operation for SwitchRule<'_> {
    const NAME: &'static str = "switch_rule";
    const ACCESS: Access = Access::PersonInAnyShell("switch a rule");
    const EFFECT: Effect = Effect::Replaces;
    type Output = Rule;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let listing = cx.call(ListRules { with_store: true })?;
        let ListedRule { id, rule, origin, source, .. } = listing.find(self.id)?;
        let refusal = match (origin, rule) {
            (_, None) => format!("{source} cannot be checked, so there is nothing to switch"),
            (Origin::Pack, _) => format!(
                "`{id}` is built in; `sakshi mute destructive --command WORDS` lets a command through"
            ),
            (Origin::Confirmed, _) => {
                format!("`{id}` is a memory; `sakshi memory forget {id}` removes it")
            }
            (_, Some(rule)) => {
                cx.call(SetMute {
                    mute: &mute_of_rule(id),
                    project: Some(&cx.project),
                    muted: !self.is_on,
                })?;
                return Ok(rule.clone());
            }
        };
        Err(Error::Invalid(refusal))
    }
}
