//! Makes a file's rules agree with the commands that it recommends.

use sakshi_rules::{Kind, Rule, command};
use sakshi_shell::Command;

use crate::literal;
use crate::vocabulary::spell_out;

/// Later ones are not looked at, which keeps the time linear.
const MOST_ADVICE: usize = 200;
const MOST_EXEMPT: usize = 8;

/// A command that the file shows as one to run.
pub(crate) struct Advice {
    pub line: String,
    pub weight: Weight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Listed,
    /// A sentence orders it.
    Told,
    /// It is said to run all the checks.
    Covers,
}

/// How surely the author means a rule, against what else the file says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    /// It follows from a choice, such as "use pnpm".
    Implied,
    /// It is shown as the wrong way.
    Example,
    Stated,
    /// The file's commands are for when the user asks.
    UntilAsked,
}

pub(crate) struct Draft {
    pub rule: Rule,
    pub footing: Footing,
}

pub(crate) struct Harmony<'a> {
    advice: &'a [Advice],
    parsed: std::cell::OnceCell<Vec<(Command, bool)>>,
    /// The paths of the front matter.
    scope: &'a [String],
}

impl<'a> Harmony<'a> {
    pub(crate) fn new(advice: &'a [Advice], scope: &'a [String]) -> Self {
        Self { advice: &advice[..advice.len().min(MOST_ADVICE)], parsed: Default::default(), scope }
    }

    /// The sound rules of one order, with those that differ only in their patterns as one.
    pub(crate) fn settle(&self, drafts: Vec<Draft>) -> Vec<Rule> {
        let mut rules: Vec<Rule> = Vec::new();
        for Draft { mut rule, footing } in drafts {
            if rule.kind() == Kind::Command {
                self.complete(&mut rule);
                self.exempt(&mut rule, footing);
            } else if rule.kind() == Kind::Require {
                let covering = self.advice.iter().filter(|it| it.weight == Weight::Covers).take(2);
                let covering = covering.flat_map(|it| literal::required_commands(&it.line).0.pop());
                rule.instead.extend(covering.filter(|it| !rule.require.contains(it)));
            }
            self.scope(&mut rule);
            // A command runs in a folder, and never in a sort of file.
            let is_void =
                rule.kind() == Kind::Command && rule.paths.iter().any(|it| it.contains("*."));
            if !is_void && rule.check().is_ok() && !rules.iter_mut().any(|it| merge(it, &rule)) {
                rules.push(rule);
            }
        }
        rules
    }

    /// A flag that is demanded of no command is demanded of those that the file shows with it.
    fn complete(&self, rule: &mut Rule) {
        let Some(flag) = rule.needs.first().filter(|_| rule.command.is_empty()) else { return };
        let shown = self.advice.iter().filter(|it| it.line.split(' ').any(|it| it == flag));
        let head = |it: &Advice| {
            let words = it.line.split(' ').skip_while(|it| literal::is_flag(it));
            let words =
                words.take_while(|it| !it.contains(['/', '<', '.']) && !it.starts_with('-'));
            literal::banned_command(&Vec::from_iter(words.take(2)).join(" "))
        };
        rule.command = shown.filter_map(head).filter(|it| !it.is_empty()).take(1).collect();
    }

    fn exempt(&self, rule: &mut Rule, footing: Footing) {
        if footing == Footing::UntilAsked {
            return;
        }
        let parse = |it: &Advice| {
            let is_told = it.weight == Weight::Told;
            sakshi_shell::commands(&it.line, "").into_iter().take(8).map(move |it| (it, is_told))
        };
        for (shown, is_told) in self
            .parsed
            .get_or_init(|| self.advice.iter().flat_map(parse).take(MOST_ADVICE).collect())
        {
            let Some(found) = rule.find(shown) else { continue };
            // Behind a wrapper such as `uv run`, the program is right with any arguments.
            let length = if found.start > 0 { found.start.min(2) } else { usize::MAX };
            let line = Vec::from_iter(shown.words().take(length).map(String::as_str)).join(" ");
            let is_same = |it: &String| command::words_of(it).len() >= shown.words().count();
            let fits = |it: &String| command::find(it, shown).is_some();
            if footing == Footing::Implied || rule.command.iter().any(|it| fits(it) && is_same(it))
            {
                let yields = *is_told || footing != Footing::Stated;
                rule.command.retain(|it| !(yields && fits(it)));
            } else if rule.unless.len() < MOST_EXEMPT {
                rule.unless.extend(literal::banned_command(&line));
            }
        }
    }

    /// Narrows the rule to the files of the front matter. A command is narrowed to their folders.
    fn scope(&self, rule: &mut Rule) {
        let Rule { paths, except, edit, create, read, commit, .. } = rule;
        [paths, except, edit, create, read, commit].into_iter().for_each(spell_out);
        let folder = |glob: &'a String| {
            Some(glob.split('*').next()?.rsplit_once('/')?.0).filter(|it| !it.contains('{'))
        };
        let folders = self.scope.iter().map(|it| folder(it).map(|it| format!("{it}/")));
        let is_open = |glob: &String| glob.ends_with(['*', '/']);
        let within = |glob: &'a String| {
            let sorts = rule.paths.iter().filter(|it| it.starts_with("*.") && is_open(glob));
            let sorts = Vec::from_iter(
                sorts.map(|it| format!("{}/**/{it}", glob.trim_end_matches(['*', '/']))),
            );
            if sorts.is_empty() { vec![glob.clone()] } else { sorts }
        };
        rule.paths = match rule.kind() {
            _ if self.scope.is_empty() || !rule.paths.iter().all(|it| it.starts_with("*.")) => {
                return;
            }
            Kind::Content | Kind::Require => self.scope.iter().flat_map(within).collect(),
            Kind::Command | Kind::Dependency => folders.collect::<Option<_>>().unwrap_or_default(),
            _ => return,
        };
    }
}

/// Adds the rule's patterns to another that is the same in all else.
fn merge(into: &mut Rule, rule: &Rule) -> bool {
    fn patterns(rule: &mut Rule) -> [&mut Vec<String>; 7] {
        let Rule { command, edit, create, read, commit, content, dependency, .. } = rule;
        [command, edit, create, read, commit, content, dependency]
    }
    let (mut merged, mut other) = (into.clone(), rule.clone());
    for (own, added) in patterns(&mut merged).into_iter().zip(patterns(&mut other)) {
        own.extend(Vec::from_iter(added.drain(..).filter(|it| !own.contains(it))));
        added.clone_from(own);
    }
    let is_alike = merged == other && merged.check().is_ok();
    if is_alike {
        *into = merged;
    }
    is_alike
}
