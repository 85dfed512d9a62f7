//! Finds a file's definitions by their first lines and their indentation.

use sakshi_text::Digest;

use crate::Key;
use crate::language::Language;
use crate::lines::{Lines, nesting};
use crate::literal::{Token, tokens};
use crate::pattern::{Patterns, patterns};

/// The first line of a method, where no keyword says that it is one.
const METHODS: Patterns = patterns!["*(*){$", "*(*):*{$", "*(*)throws*{$"];
const CONTROL: Patterns = patterns! {
    "^if", "^for", "^foreach", "^while", "^switch", "^when", "^catch", "^}", "^return", "*=*(",
    "*.*(",
};
/// Such a line ends the definition that is indented as it is, or opens its body.
const EDGES: Patterns = patterns!["^}", "^)", "^]", "^{", "^end", "^where", "^rescue", "^ensure"];
const KEYWORDS: [&[u8]; 10] = [
    b"def",
    b"fn",
    b"func",
    b"fun",
    b"function",
    b"class",
    b"const",
    b"mod",
    b"module",
    b"interface",
];

/// A function, a test, a class without its methods, or what lies outside all of those.
#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) header: Option<usize>,
    /// Its own lines that are not blank, with its attributes.
    pub(crate) lines: Vec<usize>,
    pub(crate) parent: usize,
    pub(crate) is_container: bool,
    /// A runner collects it.
    pub(crate) is_test: bool,
    /// It is written as a test, in a file that no runner reads.
    pub(crate) is_hidden: bool,
    /// It is a test, or there for the tests.
    pub(crate) is_for_tests: bool,
    /// Of its code and its comments.
    pub(crate) content: Digest,
}

/// Where a text lies.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    pub(crate) is_for_tests: bool,
    /// A runner looks for tests there.
    pub(crate) is_collected: bool,
}

#[derive(Debug)]
pub(crate) struct Outline<'a> {
    pub(crate) lines: Lines<'a>,
    /// The first is what lies outside all definitions.
    pub(crate) units: Vec<Unit>,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(text: &'a str, language: &Language, place: Place) -> Self {
        let lines = Lines::of(text, language);
        let top = Unit { is_container: true, is_for_tests: place.is_for_tests, ..Unit::default() };
        let (mut units, mut open) = (vec![top], Vec::<(usize, usize)>::new());
        // Attributes and comments wait here for what they stand before.
        let (mut waiting, mut depth) = (Vec::new(), 0);
        for (at, line) in lines.all.iter().enumerate().filter(|(_, it)| !it.text.is_empty()) {
            let code = lines.code(at);
            let within = open.last().copied();
            let is_inside = within.is_some_and(|(unit, indent)| {
                !units[unit].is_container && (line.indent > indent || line.is_inner) && depth <= 0
            });
            let mut owner = within.map_or(0, |it| it.0);
            if !is_inside {
                if code.is_empty() || depth > 0 {
                    depth += nesting(code);
                    waiting.push(at);
                    continue;
                }
                let shape = lines.shape(at);
                let is_edge = line.is_inner || shape.is(EDGES);
                while open
                    .pop_if(|(_, it)| line.indent < *it || (line.indent == *it && !is_edge))
                    .is_some()
                {}
                owner = open.last().map_or(0, |it| it.0);
                let is_container = !line.is_inner && shape.is(language.containers);
                let is_method = || owner > 0 && shape.is(METHODS) && !shape.is(CONTROL);
                if is_container || (!is_edge && (shape.is(language.functions) || is_method())) {
                    let is_marked = waiting.iter().chain([&at]).any(|it| {
                        lines.shape(*it).is(language.tests)
                            || lines.all[*it].comment.contains("* @test")
                    });
                    // Only Rust keeps tests among its sources, and marks them with attributes.
                    let is_test = is_marked
                        && place.is_collected
                        && (place.is_for_tests || language.has_lone_quotes);
                    let name = name(&lines, at);
                    units.push(Unit {
                        is_for_tests: is_test
                            || units[owner].is_for_tests
                            || (is_container && name == "tests"),
                        name,
                        header: Some(at),
                        parent: owner,
                        is_container,
                        is_test,
                        is_hidden: is_marked && !is_test,
                        ..Unit::default()
                    });
                    owner = units.len() - 1;
                    open.push((owner, line.indent));
                } else if shape.is(language.attributes) {
                    depth = nesting(code);
                    waiting.push(at);
                    continue;
                }
            }
            units[owner].lines.append(&mut waiting);
            units[owner].lines.push(at);
        }
        units[open.last().map_or(0, |it| it.0)].lines.append(&mut waiting);
        for unit in &mut units {
            let own = unit.lines.iter().map(|at| &lines.all[*at]);
            unit.content = own.fold(Digest::default(), |all, it| match it.comment {
                "" => all.and_count(it.key.into()),
                comment => all.and_count(it.key.into()).and(comment),
            });
        }
        Self { lines, units }
    }
}

impl Unit {
    /// Names a test wherever it stands.
    pub(crate) fn key(&self) -> Key {
        Key::of_test(&self.name)
    }

    /// Its lines after the first.
    pub(crate) fn body(&self) -> impl Iterator<Item = usize> + Clone {
        self.lines.iter().copied().filter(|at| self.header.is_none_or(|header| *at > header))
    }
}

/// The word after a keyword, or else a test's title, or else the word before a bracket.
fn name(lines: &Lines<'_>, at: usize) -> String {
    let mut all = Vec::with_capacity(16);
    all.extend(tokens(lines.code(at)).take(16));
    let is_titled = |it: &[u8]| matches!(it, b"it" | b"test" | b"xit" | b"xtest" | b"describe");
    let before_title =
        all.iter().take_while(|it| !matches!(it, Token::Value(_) | Token::Mark(b'=')));
    let is_title_first = matches!(all[..], [Token::Word(first), ..] if is_titled(first));
    let pairs = || before_title.clone().zip(all.iter().skip(1)).filter(|_| !is_title_first);
    let declared = pairs().find_map(|pair| match pair {
        (Token::Word(keyword), Token::Word(name))
            if KEYWORDS.contains(keyword) && !KEYWORDS.contains(name) =>
        {
            Some(*name)
        }
        _ => None,
    });
    let title = || {
        let text = lines.all[at].text;
        let (start, quote) = text.char_indices().find(|(_, it)| "\"'`".contains(*it))?;
        text[start + 1..].split(quote).next()
    };
    let called = || {
        pairs().find_map(|pair| match pair {
            (Token::Word(name), Token::Mark(b'('))
                if !KEYWORDS.contains(name) && *name != b"pub" =>
            {
                Some(*name)
            }
            _ => None,
        })
    };
    let is_call_with_title =
        matches!(all[..], [Token::Word(_), Token::Mark(b'('), Token::Value(_), ..]);
    let word = declared.or_else(|| called().filter(|_| !is_call_with_title));
    word.map_or_else(
        || title().unwrap_or_default().to_owned(),
        |it| String::from_utf8_lossy(it).into_owned(),
    )
}
