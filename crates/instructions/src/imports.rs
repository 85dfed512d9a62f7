//! The other files that a rule file takes in.

use sakshi_text::among;
use sakshi_text::path::{extension, file_name};

use crate::document::{Block, Kind};
use crate::vocabulary::WORDS;
use crate::words::{self, Word};

const RULE_FILES: &str =
    "agents.md agent.md claude.md gemini.md copilot-instructions.md .cursorrules";
/// A file with more text has something to say of its own.
const LONGEST_STUB: usize = 500;

pub(crate) fn of(blocks: &[Block]) -> Vec<String> {
    let is_stub = blocks.iter().map(|it| it.text.len()).sum::<usize>() <= LONGEST_STUB;
    let (mut imports, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    for block in blocks.iter().filter(|it| it.kind != Kind::Code && it.kind != Kind::Label) {
        if !is_stub && !block.text.contains('@') {
            continue;
        }
        let words = words::of(&block.text);
        let points = is_stub
            && block.kind != Kind::Heading
            && (words.len() == 1 || WORDS.pointers.are_in(&words));
        let is_rule_file = |it: &&str| points && among(&file_name(it).to_lowercase(), RULE_FILES);
        let found =
            words.iter().filter_map(|it| imported(it).or(Some(it.text).filter(is_rule_file)));
        imports.extend(found.filter(|it| seen.insert(*it)).map(String::from));
    }
    imports
}

/// `@types/node` is a package and `@alice` a person.
fn imported<'a>(word: &Word<'a>) -> Option<&'a str> {
    let path = word.text.strip_prefix('@').filter(|_| !word.is_code)?;
    let is_file = among(extension(path), &WORDS.extensions) || among(path, "README CONTRIBUTING");
    (is_file || path.starts_with(['.', '~'])).then_some(path)
}
