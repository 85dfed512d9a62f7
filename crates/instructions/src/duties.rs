//! The rules for what a clause demands: checks, flags and well-known duties.

use sakshi_rules::{Moment, Rule};

use crate::checks;
use crate::clauses::{Clause, Stance};
use crate::limits::{Limits, is_boundary};
use crate::literal;
use crate::vocabulary::{CONCEPTS, Concept, Verb, WORDS};
use crate::words::{Word, has, starts};

/// What a clause is about, and the limits after that.
pub(crate) fn split<'w, 'a>(words: &'w [Word<'a>]) -> (&'w [Word<'a>], &'w [Word<'a>]) {
    let start = WORDS.running.strip(words).map_or(1, |it| words.len() - it.len());
    let start = start.max(WORDS.verbs.at(words).map_or(0, |it| it.1));
    let is_limit = |at: &usize| {
        let rest = &words[*at..];
        let is_means = starts(rest, "with via using through that as") || WORDS.passing.opens(rest);
        WORDS.limit_words.opens(rest) && !is_means
    };
    words.split_at((start..words.len()).find(is_limit).unwrap_or(words.len()))
}

/// The checks that must have run. `limits` are those of the whole clause.
pub(crate) fn required(clause: &Clause<'_>, limits: &Limits, is_listed: bool) -> Vec<Rule> {
    let what = split(&clause.words).0;
    let is_run = WORDS.running.opens(what);
    let must_pass = WORDS.passing.are_in(what) && clause.stance == Stance::Order;
    let is_check = CONCEPTS.checks.at(what).is_some() && clause.stance == Stance::Order;
    let is_about_checks = is_run || must_pass || is_check || is_listed;
    let is_always = has(&clause.written, "always must") && starts(what, "run");
    let before = match &limits.moments[..] {
        [] if limits.is_after_change => vec![Moment::Stop],
        // No moment is named, so it is the last one at which the author surely meant it.
        [] if must_pass || (is_always && !has(what, "with using via through")) => {
            vec![Moment::Commit, Moment::Push]
        }
        moments => moments.to_vec(),
    };
    let is_doubtful = limits.is_unknown || limits.has_purpose || WORDS.hedges.are_in(what);
    if before.is_empty() || !is_about_checks || is_doubtful {
        return Vec::new();
    }
    let mut rule = Rule { require: checks::named(what, is_listed), before, ..Rule::default() };
    let is_check = |it: &String| {
        let mut words = it.split([' ', ':', '-', '_', '.']).map(Word::plain);
        words.any(|it| CONCEPTS.checks.at(&[it]).is_some() || it.is("check ci clippy fmt ruff"))
    };
    if limits.moments.is_empty() && !limits.is_after_change {
        rule.require.retain(is_check);
    }
    if has(what, "or") && !rule.require.is_empty() {
        rule.instead = rule.require.split_off(1);
    }
    let lines = checks::command_lines(what, is_listed);
    rule.paths.extend(lines.iter().find_map(|it| literal::required_commands(it).1));
    vec![limits.bind(rule)]
}

/// A flag that a command must always have. Without a command, the rule waits for the file to show one.
pub(crate) fn flag(clause: &Clause<'_>) -> Option<Rule> {
    let words = &clause.words;
    let is_flag = |it: &Word<'_>| literal::text(it).is_some_and(literal::is_flag);
    let at = words.iter().position(is_flag)?;
    let is_passed = matches!(WORDS.verbs.at(words), Some((Verb::Use | Verb::Add, _)));
    let is_firm = has(&clause.written, "always must") && !clause.is_soft;
    let is_plain =
        !has(words, "if unless or") && words.iter().filter(|it| is_flag(it)).count() == 1;
    (is_firm && is_plain && (is_passed || has(&words[..at], "with use include pass")))
        .then_some(())?;
    let flag = words[at].text.split(' ').next().filter(|it| !it.contains("force"))?;
    let command = checks::command_lines(words, false);
    let command = Vec::from_iter(command.iter().filter_map(|it| literal::banned_command(it)));
    let mut limits = Limits::default();
    limits.read(split(words).1);
    let is_conditional = has(words, "when") && limits.is_unknown;
    let rule = Rule { command, needs: vec![flag.to_owned()], ..Rule::default() };
    (!is_conditional || !rule.command.is_empty()).then_some(rule)
}

/// A well-known duty, such as "use pnpm", with its rules.
pub(crate) fn known(words: &[Word<'_>], limits: &Limits) -> Option<(&'static Concept, Vec<Rule>)> {
    let subject = words
        .iter()
        .take_while(|it| it.is("this the our project repo repository monorepo workspace codebase"));
    let words =
        Vec::from_iter(words[subject.count()..].iter().copied().filter(|it| !it.is("only")));
    let (duty, length) = CONCEPTS.duties.at(&words)?;
    let rest = WORDS.nouns.skip(&words[length..]);
    let limits = limits.and(if starts(rest, "as") { &[] } else { rest });
    let holds = is_boundary(rest) && !limits.is_unknown && !limits.has_purpose && !has(rest, "or");
    holds.then(|| (duty, duty.rules.iter().map(|it| limits.bind(it.clone())).collect()))
}
