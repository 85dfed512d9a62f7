//! The variables that a command line sets for itself.

use crate::LONGEST_VALUE;
use crate::wrappers::is_assignment;

const MOST_VARIABLES: usize = 256;
const MOST_VALUES: usize = 256;
/// Once this much has been filled in, further references stay as they are.
const MOST_FILLED_BYTES: usize = 1 << 20;

const WINDOWS_FOLDERS: [(&str, &str); 3] =
    [(":USERPROFILE", "~"), (":APPDATA", "~/AppData/Roaming"), (":OneDrive", "~/OneDrive")];

#[derive(Default)]
pub(crate) struct Variables {
    /// A loop's variable has all its values at once.
    known: Vec<(String, Vec<String>)>,
    filled_bytes: usize,
    has_overflowed: bool,
}

impl Variables {
    /// Whether a limit has left a variable, or some of its values, unknown.
    pub(crate) fn are_partial(&self) -> bool {
        self.has_overflowed || self.filled_bytes >= MOST_FILLED_BYTES
    }

    pub(crate) fn assign(&mut self, words: &[String]) {
        let assignments = words.iter().filter(|word| is_assignment(word));
        for (name, value) in assignments.filter_map(|word| word.split_once('=')) {
            self.set(name, &[self.expand(value.to_owned())]);
        }
    }

    pub(crate) fn set(&mut self, name: &str, values: &[String]) {
        self.known.retain(|(known, _)| known != name);
        self.has_overflowed |= values.len() > MOST_VALUES || self.known.len() == MOST_VARIABLES;
        let fitting = values.iter().filter(|value| value.len() <= LONGEST_VALUE);
        let values: Vec<_> = fitting.take(MOST_VALUES).cloned().collect();
        if !values.is_empty() && self.known.len() < MOST_VARIABLES {
            self.known.push((name.to_owned(), values));
        }
    }

    /// Adds the word once for each value of the variable that starts it.
    pub(crate) fn expand_into(&mut self, word: String, words: &mut Vec<String>) {
        let Some((values, rest)) = self.lookup(&word) else { return words.push(word) };
        let first = words.len();
        words.extend(values.iter().map(|value| format!("{value}{rest}")));
        self.filled_bytes += words[first..].iter().map(|word| word.len() + 1).sum::<usize>();
    }

    /// The word with the first value of the variable that starts it.
    pub(crate) fn expand(&self, word: String) -> String {
        let filled = |(values, rest): (Vec<&str>, &str)| Some(format!("{}{rest}", values.first()?));
        self.lookup(&word).and_then(filled).unwrap_or(word)
    }

    /// The values of the variable that starts the word, and the rest of the word.
    fn lookup<'a>(&'a self, word: &'a str) -> Option<(Vec<&'a str>, &'a str)> {
        let reference = word.strip_prefix('$').filter(|_| self.filled_bytes < MOST_FILLED_BYTES)?;
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (name, rest) = match reference.strip_prefix('{').and_then(|r| r.split_once('}')) {
            Some((braced, rest)) => (braced.split(':').next().unwrap_or(braced), rest),
            None => reference.split_at(reference.find(|c| !is_name(c)).unwrap_or(reference.len())),
        };
        match self.known.iter().find(|(known, _)| known == name) {
            Some((_, values)) => Some((values.iter().map(String::as_str).collect(), rest)),
            None if name == "PWD" => Some((vec!["."], rest)),
            None if name == "HOME" => Some((vec!["~"], rest)),
            None if name == "env" => WINDOWS_FOLDERS
                .iter()
                .find_map(|(name, it)| Some((vec![*it], rest.strip_prefix(name)?))),
            None => Some((vec!["."], word.strip_prefix("$(pwd)")?)),
        }
    }
}
