//! Some hosts distrust a command that repeats a script's name, a flag, an outside path or a URL
//! from any MCP result: they ask their user, or refuse if nobody is there. A receipt that named the
//! agent's own check would keep it from running that check again, so there such words are not sent.

const SCRIPTS: [&str; 7] = [".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".exe"];

/// The lines without those words, where they stand between backticks.
pub(crate) fn withhold(lines: &mut Vec<String>, host: &str) {
    let quoted = |text: &str| {
        let words = text.split(' ').map(|word| if is_distrusted(word) { "…" } else { word });
        Vec::from_iter(words).join(" ")
    };
    let line = |line: &String| {
        let spans = line.split('`').enumerate();
        let spans =
            spans.map(|(place, span)| if place % 2 == 1 { quoted(span) } else { span.into() });
        spans.collect::<Vec<_>>().join("`")
    };
    let kept: Vec<_> = lines.iter().map(line).collect();
    if kept != *lines {
        *lines = kept;
        lines.push(format!("Scripts, flags and paths are left out (…), since {host} would hold back a command that repeats them."));
    }
}

fn is_distrusted(word: &str) -> bool {
    let word = word.trim_start_matches(['"', '\'', '(']).to_lowercase();
    let ends_name =
        |(at, ending): (usize, &str)| !word[at + ending.len()..].starts_with(char::is_alphanumeric);
    (word.len() > 1 && ["-", "/", "./", "../"].iter().any(|start| word.starts_with(start)))
        || word.contains("://")
        || SCRIPTS.iter().any(|ending| word.match_indices(ending).any(ends_name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_quoted_words_that_a_command_could_repeat_are_withheld() {
        let mut lines = vec!["-0.3 `sh --posix a.sh` - `cargo test` in `a.shape`".to_owned()];
        super::withhold(&mut lines, "This host");
        assert_eq!(lines[0], "-0.3 `sh … …` - `cargo test` in `a.shape`");
        assert!(matches!(&lines[1..], [note] if note.contains("since This host would hold back")));
    }
}
