//! Commands that are held whatever they do: those that the policy lists, and those that cannot be read.

use sakshi_analysis::ParsedCall;
use sakshi_shell::{Command, git_words};
use sakshi_text::excerpt;

use crate::{Harm, Hazard, MOST_HAZARDS};

/// The commands that start with the words of an always-ask rule.
pub(crate) fn by_rule(parsed: &ParsedCall, rules: &[String]) -> Vec<Hazard> {
    let commands = parsed.each_command();
    let listed = commands.filter(|command| rules.iter().any(|rule| is_listed(command, rule)));
    let hazards =
        listed.map(|command| Hazard::new((Harm::Listed, excerpt(&command.line(), 120)), command));
    hazards.take(MOST_HAZARDS).collect()
}

/// The whole call as one hazard, if a part of it was not looked into.
pub(crate) fn unread(parsed: &ParsedCall) -> Option<Hazard> {
    parsed.is_partial.then(|| Hazard {
        label: parsed.label.clone(),
        command: parsed.exact,
        words: parsed.exact,
        folder: parsed.folder().to_owned(),
        ..Hazard::new((Harm::Unread, parsed.exact.to_string()), &Command::default())
    })
}

fn is_listed(command: &Command, rule: &str) -> bool {
    // The hosts' own permission rules are written `Bash(make deploy:*)`.
    let rule = rule.trim();
    let rule = rule.strip_prefix("Bash(").and_then(|it| it.strip_suffix(')')).unwrap_or(rule);
    let words = rule.strip_suffix(":*").or(rule.strip_suffix(" *")).unwrap_or(rule);
    // `git -C dir push` is `git push`, and `terraform -chdir=x apply` is `terraform apply`.
    let (subcommand, rest) = git_words(command);
    let past_flags =
        [command.program(), subcommand].into_iter().chain(rest.iter().map(String::as_str));
    let mut typed = past_flags.clone();
    if command.starts_with(words) || words.split_whitespace().all(|it| typed.next() == Some(it)) {
        return true;
    }
    if !rule.contains('*') {
        return false;
    }
    let pattern = format!("{} *", spelled(rule.split_whitespace()));
    let fits = |line: String| matches_pattern(&pattern, &format!("{line} "));
    let args = command.args.iter().map(String::as_str);
    let from_wrapper = |skipped: usize| {
        let start = command.prefix[skipped..].iter().chain([&command.path]).map(String::as_str);
        spelled(start.chain(args.clone()))
    };
    fits(spelled(past_flags))
        || fits(spelled(std::iter::once(command.program()).chain(args.clone())))
        || (0..=command.prefix.len().min(16)).map(from_wrapper).any(fits)
}

fn spelled<'a>(words: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(words.map(|word| word.trim_start_matches("./"))).join(" ")
}

/// Whether the text fits a pattern that ends in `*`. Each `*` stands for any text.
fn matches_pattern(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let rest = text.strip_prefix(parts.next().unwrap_or_default());
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
