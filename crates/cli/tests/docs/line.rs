//! One command line of the manual.

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) text: String,
    words: Vec<String>,
}

impl Line {
    pub(crate) fn new(text: &str) -> Self {
        // The tests have built what `cargo run` would.
        let text = text.trim().replacen("cargo run -- ", "sakshi ", 1);
        let plain = || text.split_whitespace().map(String::from).collect();
        Self { words: shlex::split(&text).unwrap_or_else(plain), text }
    }

    /// Each program of a pipeline or a list, with its arguments.
    fn calls(&self) -> impl Iterator<Item = &[String]> {
        let calls = self.words.split(|word| ["|", "||", "&&", ";"].contains(&word.as_str()));
        calls.map(|call| &call[call.iter().take_while(|word| word.contains('=')).count()..])
    }

    /// The arguments of each call of a program.
    pub(crate) fn calls_of(&self, program: &str) -> impl Iterator<Item = &[String]> {
        let split = self.calls().filter_map(<[String]>::split_first);
        split.filter(move |(path, _)| path.rsplit('/').next() == Some(program)).map(|it| it.1)
    }

    pub(crate) fn starts_with(&self, start: &Self) -> bool {
        self.calls().any(|call| call.starts_with(&start.words))
    }

    /// Whether it has no placeholder such as `FILE`, `<NAME>`, `[--json]`, `a|b` or `…`.
    pub(crate) fn is_complete(&self) -> bool {
        let is_placeholder = |word: &String| {
            let is_shouted = word.contains(char::is_uppercase)
                && !word.contains(|c: char| c.is_lowercase() || c == '=')
                && !word.starts_with('-');
            let is_choice = word.contains('|') && !word.starts_with('|');
            let is_bracketed = word.starts_with('[') || word.starts_with('<') && word.contains('>');
            !word.contains(' ') && (is_shouted || is_choice || is_bracketed || word.contains('…'))
        };
        !self.words.iter().any(is_placeholder)
    }

    /// Whether later lines depend on the shell that ran it.
    pub(crate) fn sets_the_shell_up(&self) -> bool {
        self.words.first().is_some_and(|word| word == "cd" || word == "export")
    }
}
