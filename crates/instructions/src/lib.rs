//! Reads rules from the prose that people write for coding agents, such as a `CLAUDE.md`.
//!
//! Markdown is cut into blocks, sentences and clauses. A clause becomes a rule if every word that
//! bears on it is understood. Otherwise `loose` may still find a name in it that is worth a word of
//! advice, or it is an order that cannot be checked. The words and
//! the well-known concepts are in `data/`.
//!
//! ```
//! let reading = sakshi_instructions::read("Never run:\n- `make deploy`\n\nKeep functions short.");
//! assert_eq!(reading.orders[0].text, "Never run: `make deploy`");
//! assert_eq!(reading.orders[0].rules[0].command, ["make deploy"]);
//! assert!(reading.orders[1].rules.is_empty());
//! ```

mod bans;
mod checks;
mod clauses;
mod document;
mod duties;
mod frame;
mod front_matter;
mod harmony;
mod imports;
mod limits;
mod literal;
mod loose;
mod phrases;
mod reader;
mod reference;
mod sentence;
mod vocabulary;
mod words;

use sakshi_rules::Rule;

use harmony::Harmony;
use reader::{Reader, Said};

/// One thing that a file tells its reader to do or not to do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Order {
    /// From 1.
    pub line: usize,
    /// The sentence or item on one line, after its lead-in if it has one.
    pub text: String,
    /// None, if it cannot be checked.
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub orders: Vec<Order>,
    /// The files that it imports with `@path`, or for which it is only a stub.
    pub imports: Vec<String>,
}

/// What a rule demands, with each well-known list of paths called by its name.
pub fn describe(rule: &Rule) -> String {
    let mut rule = rule.clone();
    for paths in [&mut rule.paths, &mut rule.except] {
        vocabulary::abbreviate(paths);
    }
    let names = vocabulary::CONCEPTS.files.keys();
    names.fold(rule.describe(), |text, name| text.replace(&format!("`${name}`"), name))
}

/// Reads a whole file, or a single sentence.
pub fn read(markdown: &str) -> Reading {
    let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let markdown = &markdown.replace('\r', "\n");
    let (scope, skipped) = front_matter::read(markdown);
    let blocks = document::blocks(markdown, skipped);
    let Reader { said, advice, .. } = Reader::read(&blocks);
    let harmony = Harmony::new(&advice, &scope);
    let order = |Said { line, text, drafts }| Order { line, text, rules: harmony.settle(drafts) };
    Reading { orders: said.into_iter().map(order).collect(), imports: imports::of(&blocks) }
}
