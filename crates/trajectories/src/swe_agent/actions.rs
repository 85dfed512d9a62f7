//! SWE-agent's commands as calls. Those of its windowed editors act on the file that is open.

use std::collections::BTreeMap;

use sakshi_model::event::{Call, Ending, Report, Tool};

use crate::tools::{self, Action, partial_edit, with_detail};

/// Whether the action stands for the end of a run that was not submitted.
pub(crate) fn is_exit(line: &str) -> bool {
    let line = line.trim();
    let is_word = |cause: &str| cause.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    matches!(line, "exit" | "skip") || line.strip_prefix("exit_").is_some_and(is_word)
}

/// What the agent sees of its editor.
#[derive(Debug, Default)]
pub(crate) struct WindowedEditor {
    pub(super) open_file: String,
    /// The lines that were last shown, by number. An edit of a range does not say what it replaces.
    window: BTreeMap<usize, String>,
}

impl WindowedEditor {
    /// Takes note of the window in a result. A refused edit shows one that never was.
    pub(crate) fn see(&mut self, report: &Report) {
        let mut lines = report.output.lines().skip_while(|line| !line.starts_with("[File: "));
        let header = lines.next().and_then(|line| line.strip_prefix("[File: ")?.rsplit_once(" ("));
        let Some((path, _)) = header.filter(|_| report.ending != Some(Ending::Failed)) else {
            return;
        };
        path.clone_into(&mut self.open_file);
        let numbered = |line: &str| {
            let (number, text) = line.split_once(':')?;
            Some((number.trim().parse().ok()?, text.to_owned()))
        };
        self.window = lines.filter_map(numbered).collect();
    }

    pub(crate) fn action(&self, line: &str) -> Action {
        let line = line.trim();
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if name == "submit" {
            return Action::Finish(String::new());
        }
        self.call(name, rest, line).unwrap_or_else(|| Call::new(Tool::Shell, line)).into()
    }

    fn call(&self, name: &str, rest: &str, line: &str) -> Option<Call> {
        let words =
            || shlex::split(rest).unwrap_or_else(|| rest.split(' ').map(Into::into).collect());
        let file = &self.open_file;
        Some(match name {
            "open" | "filemap" => {
                let words = words();
                let (path, position) = words.split_first()?;
                Call::new(Tool::Read, with_detail(path, &position.join(" ")))
            }
            "goto" | "scroll_up" | "scroll_down" => Call::new(Tool::Read, with_detail(file, line)),
            "find_file" | "search_dir" | "search_file" => Call::new(Tool::Search, line),
            "create" => tools::write(words().first()?, String::new()),
            "edit" | "insert" | "append" => {
                self.block_edit(name, rest).or_else(|| self.quoted_edit(name, words()))?
            }
            "str_replace_editor" => {
                let words = words();
                let [command, path, options @ ..] = words.as_slice() else { return None };
                tools::editor(command, path, |key| option(options, key))?
            }
            _ => return None,
        })
    }

    /// An edit whose text follows on lines of its own, up to `end_of_edit`.
    fn block_edit(&self, name: &str, rest: &str) -> Option<Call> {
        let (header, body) = rest.split_once('\n').unwrap_or((rest, ""));
        let range = header.split_whitespace().next().and_then(|range| {
            let (first, last) = range.split_once(':')?;
            Some((first.parse::<usize>().ok()?, last.parse::<usize>().ok()?))
        });
        let end = format!("end_of_{name}");
        let before_end =
            |text: &str| Some(text.rsplit_once(&end)?.0.trim_end_matches('\n').to_owned());
        let Some((first, last)) = range else {
            return Some(partial_edit(&self.open_file, "", None, Some(before_end(rest)?)));
        };
        let shown: Option<Vec<_>> =
            (first..=last).map(|at| self.window.get(&at).cloned()).collect();
        let (old, new) = (shown.map(|it| it.join("\n")), before_end(body).or(Some(body.into())));
        Some(partial_edit(&self.open_file, &format!("lines {first}:{last}"), old, new))
    }

    fn quoted_edit(&self, name: &str, words: Vec<String>) -> Option<Call> {
        let mut words = words.into_iter();
        let (first, second) = (words.next()?, words.next());
        Some(match (name, second) {
            ("edit", Some(new)) => partial_edit(&self.open_file, "", Some(first), Some(new)),
            (_, at) => partial_edit(&self.open_file, &at.unwrap_or_default(), None, Some(first)),
        })
    }
}

/// The value of `--key`. Only a range has two words.
fn option(words: &[String], key: &str) -> Option<String> {
    let at = words.iter().position(|word| word.strip_prefix("--") == Some(key))?;
    let values = words[at + 1..].iter().take(if key == "view_range" { 2 } else { 1 });
    Some(values.map(String::as_str).collect::<Vec<_>>().join(" "))
}
