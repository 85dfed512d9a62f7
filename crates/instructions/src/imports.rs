//! The other files that a rule file takes in.

use sakshi_text::among;
use sakshi_text::path::{extension, file_name};

use crate::document::{Block, Kind};
use crate::vocabulary::WORDS;
use crate::words;

const RULE_FILES: &str =
    "agents.md agent.md claude.md gemini.md copilot-instructions.md .cursorrules";
/// A file with more text has something to say of its own.
const LONGEST_STUB: usize = 500;

pub(crate) fn of(blocks: &[Block]) -> Vec<String> {
    let is_stub = blocks.iter().map(|it| it.text.len()).sum::<usize>() <= LONGEST_STUB;
    let mut imports = Vec::new();
    for block in blocks.iter().filter(|it| it.kind != Kind::Code && it.kind != Kind::Label) {
        let outside_code = block.text.split('`').step_by(2).filter(|it| it.contains('@'));
        imports.extend(outside_code.flat_map(|it| it.split([' ', '('])).filter_map(imported));
        if is_stub && block.kind != Kind::Heading {
            let words = words::of(&block.text);
            let mut named =
                words.iter().map(|it| it.text).chain(block.links.iter().map(String::as_str));
            let is_rule_file = |it: &&str| {
                among(&file_name(it).to_lowercase(), RULE_FILES) && !it.contains(['@', ':'])
            };
            let points = words.len() == 1 || WORDS.pointers.are_in(&words);
            imports.extend(named.rfind(is_rule_file).filter(|_| points));
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    imports.into_iter().filter(|it| seen.insert(*it)).map(String::from).collect()
}

/// `@types/node` is a package and `@alice` a person.
fn imported(word: &str) -> Option<&str> {
    let path = word.strip_prefix('@')?.trim_end_matches(['.', ',', ';', ':', ')', '!', '?']);
    let is_file = among(extension(path), &WORDS.extensions) || among(path, "README CONTRIBUTING");
    (is_file || path.starts_with(['.', '~'])).then_some(path)
}
