//! The rules that policy files hold. They are parsed only when someone asks for them.

use std::sync::OnceLock;

use sakshi_rules::{Effect, Entry, Origin, Rule, Rulebook, Source, command};
use sakshi_text::Digest;

use crate::{Policy, PolicyError, SettingSource, Trust};

/// What the entries of `budget.always_ask` give as their file.
pub const ALWAYS_ASK: &str = "budget.always_ask";

#[derive(Debug, Clone, Default)]
pub(crate) struct WrittenRules {
    files: Vec<RuleTables>,
    book: OnceLock<Rulebook>,
}

/// The tables of rules in one file, each on its own line of it.
#[derive(Debug, Clone)]
struct RuleTables {
    name: String,
    text: String,
    trust: Trust,
}

impl WrittenRules {
    pub(crate) fn add(&mut self, name: &str, text: String, trust: Trust) {
        self.files.extend((!text.is_empty()).then(|| RuleTables {
            name: name.to_owned(),
            text,
            trust,
        }));
        self.book = OnceLock::new();
    }
}

impl Policy {
    /// Its rules, less those that are for one project only.
    pub fn rules(&self) -> &Rulebook {
        self.written.book.get_or_init(|| {
            Rulebook::new(self.written_rules().0.iter().filter(|it| it.rule.project.is_empty()))
        })
    }

    /// All of its sound rules, and the faults of the others.
    pub fn written_rules(&self) -> (Vec<Entry>, Vec<(Trust, PolicyError)>) {
        let listed = self.budget().always_ask.iter().map(|words| {
            let (command, effect) = (command::of_first_words(words), Effect::Ask);
            let source =
                Source { origin: Origin::User, file: ALWAYS_ASK.into(), ..Source::default() };
            Entry::new(Rule { command, effect, ..Rule::default() }, source)
        });
        let (mut entries, mut faults) = (Vec::from_iter(listed), Vec::new());
        for RuleTables { name, text, trust } in &self.written.files {
            let origin = if *trust == Trust::User { Origin::User } else { Origin::Repository };
            let (rules, unsound) = sakshi_rules::read(text);
            entries.extend(rules.into_iter().map(|(line, rule)| {
                Entry::new(rule, Source { origin, file: name.clone(), line, ..Source::default() })
            }));
            faults.extend(unsound.into_iter().map(|fault| {
                let place = SettingSource { source: name.clone(), line: Some(fault.line) };
                (*trust, PolicyError::new(place, fault.cause))
            }));
        }
        (entries, faults)
    }

    /// Changes whenever [`Self::written_rules`] would. `None` if it has none.
    pub fn digest_of_rules(&self) -> Option<Digest> {
        let files = self.written.files.iter().flat_map(|it| [&it.name, &it.text]);
        files.chain(&self.budget().always_ask).map(Digest::of).reduce(Digest::with)
    }
}
