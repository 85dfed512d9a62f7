//! The rules for what a clause demands: checks, flags, branch names and well-known duties.

use sakshi_rules::{BranchUse, Effect, Moment, Rule};

use sakshi_text::among;

use crate::clauses::{Clause, Stance};
use crate::limits::{Limits, is_boundary};
use crate::vocabulary::{CONCEPTS, Concept, Verb, WORDS};
use crate::words::{Word, has, starts};
use crate::{checks, literal};

/// The checks among `what` that must have run. `is_listed` says that it is a command under a lead-in.
pub(crate) fn required(
    what: &[Word<'_>],
    clause: &Clause<'_>,
    limits: &Limits,
    is_listed: bool,
) -> Option<Rule> {
    let is_order = clause.stance == Stance::Order;
    let must_pass = WORDS.passing.are_in(what) && (is_order || limits.has_moment());
    let is_checking = is_order && (CONCEPTS.checks.at(what).is_some() || WORDS.running.opens(what));
    (is_checking || must_pass || is_listed).then_some(())?;
    // "Always run the tests with `x`" says how, and not that.
    let is_manner =
        starts(what, "use") || (starts(what, "run") && has(what, "with using via through"));
    let before = match &limits.moments[..] {
        _ if limits.is_unknown || limits.has_purpose => return None,
        [] if limits.is_after_change || (has(&clause.written, "always") && !is_manner) => {
            vec![Moment::Stop]
        }
        // No moment is named, so it is the last one at which the author surely meant it.
        [] if must_pass => vec![Moment::Commit, Moment::Push],
        [] => return None,
        moments => moments.to_vec(),
    };
    let mut rule = Rule { require: checks::named(what, is_listed), before, ..Rule::default() };
    rule.require.retain(|it| limits.has_moment() || is_check(it));
    if has(what, "or") && !rule.require.is_empty() {
        rule.instead = rule.require.split_off(1);
    }
    let lines = checks::command_lines(what, is_listed);
    rule.paths.extend(lines.iter().find_map(|it| literal::required_commands(it).1));
    Some(limits.bind(rule))
}

/// Whether a command's words say that it checks or formats the code.
pub(crate) fn is_check(pattern: &str) -> bool {
    let mut words = pattern.split([' ', ':', '-', '_', '.']).map(Word::plain);
    words.any(|it| CONCEPTS.checks.at(&[it]).is_some() || it.is(&WORDS.check_names))
}

/// A flag that a command must always have. Without a command, the rule waits for the file to show one.
pub(crate) fn flag(clause: &Clause<'_>) -> Option<Rule> {
    let words = &clause.words;
    (has(&clause.written, "always must") && !clause.is_soft && !has(words, "if unless or can may"))
        .then_some(())?;
    let is_passed = matches!(WORDS.verbs.at(words), Some((Verb::Use | Verb::Add, _)));
    let limits = Limits::default().and(clause.parts().1);
    let lines = checks::command_lines(words, false);
    let flags =
        Vec::from_iter(words.iter().filter_map(literal::text).filter(|it| literal::is_flag(it)));
    let (command, flag) = match (&flags[..], &lines[..]) {
        ([_], []) if has(words, "when") && limits.is_unknown => return None,
        ([flag], _) if is_passed || has(words, "with use include pass") => {
            (lines.clone(), flag.split(' ').next()?)
        }
        // "Always use `npm install --save-exact`."
        ([], [line])
            if is_passed && !limits.is_unknown && !limits.has_purpose && !limits.has_moment() =>
        {
            let (command, flag) = line
                .rsplit_once(' ')
                .filter(|it| it.1.starts_with("--") && !it.0.contains(" -"))?;
            (vec![command.to_owned()], flag)
        }
        _ => return None,
    };
    let command = command.iter().filter_map(|it| literal::banned_command(it)).collect();
    // Nobody means that every push is to be forced.
    (!flag.contains("force")).then(|| Rule {
        command,
        needs: vec![flag.to_owned()],
        ..Rule::default()
    })
}

/// The programs that these lines run in a container are not to be run outside it.
pub(crate) fn contained(lines: &[String]) -> Option<Rule> {
    let mut commands = lines.iter().flat_map(|it| sakshi_shell::commands(it, ""));
    let inner = commands.find(|it| it.remote && !among(it.program(), "sh bash git ls cat"))?;
    let wrapper = inner.prefix.iter().find(|it| !it.contains('='))?;
    let (command, instead) = (vec![inner.program().to_owned()], vec![wrapper.clone()]);
    literal::may_be_command(&command[0]).then(|| Rule { command, instead, ..Rule::default() })
}

/// The prefixes that a new branch's name must have, or must not have.
pub(crate) fn branch_names(words: &[Word<'_>]) -> Option<Rule> {
    let at = WORDS.branch_names.find(words)?;
    let is_negated = has(&words[at..], "without not never no");
    let prefix = |it: &Word<'_>| Some(it.text.split_once('/').filter(|_| it.is_code)?.0.to_owned());
    let named = words[at..].iter().filter_map(prefix).filter(|it| it != "origin");
    let prefixes = Vec::from_iter(named.map(|it| it + "/*"));
    (!prefixes.is_empty()).then_some(())?;
    let is_open =
        has(words, "e.g eg like example such etc") || prefixes.concat().contains(['<', '{', '[']);
    // `<name>-bot/` has a part that is fixed.
    let fixed =
        prefixes[0].split_once('>').filter(|it| it.1 != "/*").map(|it| format!("*{}", it.1));
    let (branch, unless) = match (is_negated, is_open) {
        (true, _) => (prefixes, Vec::new()),
        (false, true) => (vec!["*".to_owned()], vec![fixed.unwrap_or("*/*".to_owned())]),
        (false, false) => (vec!["*".to_owned()], prefixes),
    };
    let effect = if is_open && !is_negated { Effect::Advise } else { Effect::Deny };
    Some(Rule { branch, unless, effect, on: vec![BranchUse::Create], ..Rule::default() })
}

/// A well-known duty, such as "use pnpm", with its rules.
pub(crate) fn known(words: &[Word<'_>], limits: &Limits) -> Option<(&'static Concept, Vec<Rule>)> {
    let is_subject =
        |it: &&Word<'_>| it.is("this the our project repo repository monorepo workspace codebase");
    let words = &words[words.iter().take_while(is_subject).count()..];
    let chosen =
        WORDS.choosing.strip(words).or(Some(words)
            .filter(|it| has(it.get(1..3).unwrap_or(it), "only") && !starts(it, "use only")));
    let mut words = chosen.map_or(words.to_vec(), |it| [&[Word::plain("use")], it].concat());
    // "With `uv add x`" chooses `uv`, wherever it is run.
    if let Some((program, task)) = chosen.and_then(|it| it.first()?.text.split_once(' '))
        && task.starts_with("add")
    {
        words = vec![Word::plain("use"), Word::plain(program)];
    }
    let words = Vec::from_iter(words.into_iter().filter(|it| !it.is("only")));
    let (duty, length) = CONCEPTS.duties.at(&words).filter(|_| !words[0].ends_with("ing"))?;
    let rest = WORDS.nouns.skip(&words[length..]);
    let own = limits.and(if starts(rest, "as for like") { &[] } else { rest });
    let holds = is_boundary(rest) && !own.is_unknown && !own.has_purpose && !starts(rest, "or /");
    holds.then(|| (duty, duty.rules.iter().map(|it| own.bind(it.clone())).collect()))
}
