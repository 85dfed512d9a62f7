//! A command or a file that a lesson names, and the rule that bans it.

use sakshi_rules::{Act, Kind, NoFiles, Rule};

use crate::directive::is_tool;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Target {
    /// A program or a flag, and any further words that the command must have.
    Command(String),
    /// One command that has failed, word for word. That is a fact, and makes no rule.
    Line(String),
    /// A file, a folder or a pattern such as `*.lock`.
    File(String),
}

impl Target {
    pub(crate) fn text(&self) -> &str {
        let (Self::Command(text) | Self::Line(text) | Self::File(text)) = self;
        text
    }

    /// `preferred` has the commands that the lesson calls right.
    pub(super) fn rule(&self, preferred: &[String]) -> Option<Rule> {
        let rule = match self {
            Self::Line(_) => return None,
            Self::File(path) => Rule { edit: vec![path.clone()], ..Rule::default() },
            Self::Command(words) => {
                let ban = Rule { command: vec![pattern(words)], ..Rule::default() };
                let program = words.split(' ').next().unwrap_or_default();
                let may_run = |right: &str| is_tool(right) || right.contains(program);
                // `python` is no excuse for the `python3` that it would also fit.
                let is_other_way = |right: &&String| {
                    let excused = Rule { instead: vec![(*right).clone()], ..ban.clone() };
                    (may_run(right) || !right.contains(' ')) && self.breaks(&excused)
                };
                let right = preferred.iter().filter(is_other_way).cloned();
                // A longer form of the command is an exception to the ban.
                let (unless, instead) = right.partition(|it| it.starts_with(&format!("{words} ")));
                Rule { unless, instead, ..ban }
            }
        };
        rule.check().is_ok().then_some(rule)
    }

    /// Whether the rule already bans it, in the rule's own scope.
    pub(crate) fn breaks(&self, rule: &Rule) -> bool {
        match (self, rule.kind()) {
            (Self::Command(words), Kind::Command) if words.starts_with('-') => {
                rule.is_broken_by_example(&format!("x {words}"))
            }
            (Self::Command(words), Kind::Command | Kind::Branch) => {
                rule.is_broken_by_example(words)
            }
            (Self::File(path), Kind::Path) => {
                let file = path.trim_start_matches("./").trim_end_matches('/').to_owned();
                rule.edit.contains(path) || rule.broken_by(&Act::Edit(file), &NoFiles).is_some()
            }
            _ => false,
        }
    }
}

/// People name a program and its subcommand, and then words that may stand anywhere after those.
fn pattern(words: &str) -> String {
    let words = Vec::from_iter(words.split_whitespace());
    let spelled = words.iter().enumerate().map(|(at, word)| match *word {
        "force" if at > 1 => "--force".to_owned(),
        "*" => "\\*".to_owned(),
        _ if at < 2 || word.starts_with('-') => (*word).to_owned(),
        // A branch may be the end of a refspec.
        _ if words[..2] == ["git", "push"] => format!("* {word}|*:{word}"),
        _ => format!("* {word}"),
    });
    Vec::from_iter(spelled).join(" ")
}

/// A pattern in the words that it was made of.
pub(super) fn without_gaps(pattern: &str) -> String {
    let words = pattern.split(' ').filter(|word| *word != "*" || pattern == "*");
    Vec::from_iter(words.map(|word| word.split_once("|*:").map_or(word, |it| it.0))).join(" ")
}
