//! What a lesson warns against, as rules, and whether a call is about to break one.

pub(crate) mod cues;
mod target;

use sakshi_rules::{Act, Effect, Files, Kind, Rule};
use sakshi_text::path::is_anchored;

pub(crate) use target::Target;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Trap {
    /// The rules of its tables, or those that its English gives.
    pub(crate) stated: Vec<Rule>,
    /// What it names as wrong, in any language or in the notation.
    pub(crate) avoided: Vec<Target>,
    /// A command that is one of these is the right way, even if it wraps the wrong one.
    pub(crate) preferred: Vec<String>,
    /// What it avoids has conditions that we cannot check, so that never holds a call back.
    pub(crate) is_qualified: bool,
    /// Those of `avoided` that are more likely plain words than a command, as in "never use mocks".
    pub(crate) doubtful: Vec<Target>,
}

/// A rule with only one of its patterns, and the name of what that bans.
#[derive(Debug, PartialEq)]
pub(crate) struct Ban {
    pub(crate) name: String,
    pub(crate) rule: Rule,
}

impl Trap {
    /// The rules that people are shown. A doubtful command is matched, and never promised.
    pub(crate) fn rules(&self) -> Vec<Rule> {
        self.rules_of(|target| !self.doubtful.contains(target))
    }

    /// All that calls are held against.
    pub(crate) fn all_rules(&self) -> Vec<Rule> {
        self.rules_of(|_| true)
    }

    pub(crate) fn bans(&self) -> Vec<Ban> {
        self.all_rules().iter().flat_map(Ban::all_of).collect()
    }

    fn rules_of(&self, counts: impl Fn(&Target) -> bool) -> Vec<Rule> {
        let effect = if self.is_qualified { Effect::Advise } else { Effect::Deny };
        let is_stated = |target: &Target| {
            let is_as_firm = |rule: &&Rule| self.is_qualified || rule.effect != Effect::Advise;
            self.stated.iter().filter(is_as_firm).any(|rule| target.breaks(rule))
        };
        let mut named: Vec<Rule> = Vec::new();
        let targets = self.avoided.iter().filter(|it| counts(it) && !is_stated(it));
        for rule in targets.filter_map(|it| it.rule(&self.preferred)) {
            let rule = Rule { effect, ..rule };
            let is_alike = |it: &&mut Rule| {
                (it.kind(), &it.instead, &it.unless) == (rule.kind(), &rule.instead, &rule.unless)
            };
            match named.iter_mut().find(is_alike) {
                Some(alike) => {
                    alike.command.extend(rule.command);
                    alike.edit.extend(rule.edit);
                    alike.command.dedup();
                    alike.edit.dedup();
                }
                None => named.push(rule),
            }
        }
        [self.stated.clone(), named].concat()
    }
}

impl Ban {
    pub(crate) fn all_of(rule: &Rule) -> Vec<Self> {
        const SUBJECTS: [fn(&mut Rule) -> &mut Vec<String>; 10] = [
            |it| &mut it.command,
            |it| &mut it.tool,
            |it| &mut it.edit,
            |it| &mut it.create,
            |it| &mut it.read,
            |it| &mut it.commit,
            |it| &mut it.content,
            |it| &mut it.branch,
            |it| &mut it.dependency,
            |it| &mut it.require,
        ];
        let mut bare = Rule { breaks: Vec::new(), keeps: Vec::new(), ..rule.clone() };
        let patterns = SUBJECTS.map(|subject| std::mem::take(subject(&mut bare)));
        let mut bans = Vec::new();
        for (subject, patterns) in SUBJECTS.into_iter().zip(patterns) {
            for name in patterns {
                let mut rule = bare.clone();
                subject(&mut rule).push(name.clone());
                if rule.kind() != Kind::Branch {
                    bans.push(Self { name: target::without_gaps(&name), rule });
                    continue;
                }
                bans.extend(rule.branch_uses().iter().map(|usage| Self {
                    name: format!("git {usage} {name}"),
                    rule: Rule { on: vec![*usage], ..rule.clone() },
                }));
            }
        }
        bans
    }

    /// The acts that break it, each with its command, file, line or package.
    pub(crate) fn broken_by<'a>(
        &self,
        acts: &'a [Act<'a>],
        files: &dyn Files,
    ) -> impl Iterator<Item = (&'a Act<'a>, String)> {
        acts.iter().filter_map(move |act| {
            let culprit = self.rule.broken_by(act, files).or_else(|| match act {
                // A person who names `.bashrc` means it wherever it lies.
                Act::Edit(file) if is_anchored(file) => {
                    let anywhere = Act::Edit(file.trim_start_matches(['/', '~']).replace(':', ""));
                    self.rule.broken_by(&anywhere, files).map(|_| file.clone())
                }
                _ => None,
            });
            Some((act, culprit?))
        })
    }
}
