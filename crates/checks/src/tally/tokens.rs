//! The words and numbers of a line that may be a summary.

/// Longer than any word of the vocabulary.
const LONGEST_WORD: usize = 16;

/// What a word means in a summary.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Passed,
    /// A pass, in words that any batch job might use.
    Succeeded,
    Failed,
    Errors,
    Skipped,
    /// It turns a failure into one that was expected.
    Expected,
    Tests,
    Total,
    /// What a linter finds.
    Issues,
    Warnings,
    /// Something else that is counted, such as files or assertions.
    Units,
    Build,
    Lint,
    /// A subject that says nothing of the kind: `all`, `result`.
    Whole,
    Found,
    Filler,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// A count, and the total of `3/5` or `3 of 5`.
    Number(u32, Option<u32>),
    Word(Word),
    Colon,
    /// A comma or a bar.
    Break,
}

fn meaning(word: &str) -> Word {
    match word {
        "pass" | "passed" | "passes" | "passing" => Word::Passed,
        "ok" | "success" | "successes" | "successful" | "successfully" | "succeeded" => {
            Word::Succeeded
        }
        "fail" | "failed" | "fails" | "failing" | "failure" | "failures" | "ko" => Word::Failed,
        "error" | "errors" | "errored" | "crashed" | "crashing" => Word::Errors,
        "skip" | "skipped" | "skips" | "ignored" | "pending" | "todo" | "disabled" | "excluded"
        | "canceled" | "incomplete" => Word::Skipped,
        "expected" | "xfail" | "xfailed" | "known" | "flaky" => Word::Expected,
        "test" | "tests" | "spec" | "specs" | "example" | "examples" | "case" | "cases"
        | "testcases" | "scenario" | "scenarios" | "doctest" | "doctests" | "property"
        | "properties" => Word::Tests,
        "total" | "run" | "runs" | "ran" | "executed" | "tested" => Word::Total,
        "issue" | "issues" | "problem" | "problems" | "offense" | "offenses" | "offences"
        | "violation" | "violations" => Word::Issues,
        "warning" | "warnings" | "warn" => Word::Warnings,
        "assertion" | "assertions" | "asserts" | "suite" | "suites" | "file" | "files" | "step"
        | "steps" | "package" | "packages" | "task" | "tasks" | "containers" | "feature"
        | "features" | "snapshots" | "modules" | "projects" | "targets" | "jobs" => Word::Units,
        "build" | "compilation" | "compiled" => Word::Build,
        "lint" | "linting" | "typecheck" => Word::Lint,
        "all" | "some" | "result" | "results" | "overall" => Word::Whole,
        "found" => Word::Found,
        "in" | "of" | "out" | "with" | "and" | "across" | "from" | "after" | "were" | "was"
        | "have" | "has" | "summary" | "finished" | "done" | "completed" | "detected" | "time"
        | "duration" | "took" | "elapsed" | "number" | "check" | "checks" | "checked" => {
            Word::Filler
        }
        _ => Word::Unknown,
    }
}

fn is_unit_of_time(word: &str) -> bool {
    matches!(word, "s" | "ms" | "sec" | "secs" | "second" | "seconds" | "milliseconds" | "minutes")
}

/// `None` for a line that is source code, a diff, a numbered listing or a sentence.
pub(super) fn of(line: &str) -> Option<Vec<Token>> {
    let is_code = line.bytes().any(|byte| b"\"`{}<\\_@$".contains(&byte))
        || line.ends_with([';', ','])
        || ["//", "+ ", "> ", "- "].iter().any(|start| line.starts_with(start))
        || line.contains(" = ")
        || line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['\t', '→']);
    if is_code {
        return None;
    }
    let (mut tokens, mut unknown, mut rest) = (Vec::new(), 0, line);
    while let Some(first) = rest.chars().next() {
        if !first.is_alphanumeric() {
            rest = rest.strip_prefix("(s)").unwrap_or(&rest[first.len_utf8()..]);
            match first {
                ':' | '=' if !tokens.is_empty() => tokens.push(Token::Colon),
                ',' | ';' | '|' | '/' | '·' | '•' | '—' => tokens.push(Token::Break),
                _ => {}
            }
            continue;
        }
        let (word, after) = rest.split_at(word_length(rest));
        rest = after;
        let mut small = [0; LONGEST_WORD];
        let small = small.get_mut(..word.len()).map_or("", |small| {
            small.copy_from_slice(word.as_bytes());
            small.make_ascii_lowercase();
            std::str::from_utf8(small).unwrap_or_default()
        });
        if is_unit_of_time(small) {
            tokens.pop_if(|last| matches!(last, Token::Number(..)));
        } else if first.is_ascii_digit() || small == "no" {
            let (count, total) = word.split_once('/').unwrap_or((word, ""));
            let count = if small == "no" { Ok(0) } else { count.parse() };
            // Times, shares and versions are no counts.
            let count = count.ok().filter(|_| total.bytes().all(|byte| byte.is_ascii_digit()));
            tokens.extend(count.map(|count| Token::Number(count, total.parse().ok())));
        } else if let (Some(Token::Number(_, total @ None)), Some((whole, after))) =
            (tokens.last_mut(), total_after(small, rest))
        {
            (*total, rest) = (Some(whole), after);
        } else {
            let word = meaning(small);
            unknown += usize::from(word == Word::Unknown);
            if unknown > 4 {
                return None;
            }
            tokens.push(Token::Word(word));
        }
    }
    Some(tokens)
}

/// A number keeps what joins it to further digits, as in `0.5s`, `00:02` and `3/5`.
fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let goes_on = |at: usize, c: char| {
        let next = || text[at + 1..].chars().next().unwrap_or(' ');
        c.is_alphanumeric()
            || (is_number && c == '%')
            || (is_number && matches!(c, '.' | ':' | '/' | '-') && next().is_ascii_digit())
            || (!is_number && matches!(c, '.' | '-' | '/' | '\'') && next().is_alphabetic())
    };
    text.char_indices().find(|(at, c)| !goes_on(*at, *c)).map_or(text.len(), |(at, _)| at)
}

/// The 5 of `of 5` and `out of 5`, and what follows it.
fn total_after<'a>(word: &str, rest: &'a str) -> Option<(u32, &'a str)> {
    let rest = match word {
        "of" => rest.trim_start(),
        "out" => rest.strip_prefix(" of ")?,
        _ => return None,
    };
    let (number, after) = rest.split_at(word_length(rest));
    Some((number.parse().ok()?, after))
}
