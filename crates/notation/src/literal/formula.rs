//! Equations and comparisons that stand in a sentence without backticks.

use super::{bare, ends_clause, has_digit, listed};

const RELATIONS: [char; 10] = ['=', '<', '>', '≤', '≥', '≠', '≈', '∈', '∉', '∝'];
const ARITHMETIC: [char; 10] = ['+', '-', '−', '*', '/', '·', '×', '÷', '^', '%'];

/// In "it is > 5" the verb is no operand, and the comparison belongs to the number.
const NO_OPERAND: &str = "a and are at be for has have if in is it must need needs of or stay stays than the to was were when with";

/// How many of the words, from the first on, are joined by operators, and whether they are a formula.
pub(super) fn run(words: &[&str]) -> (usize, bool) {
    let is_operand = |word: &str| {
        word.contains(char::is_alphanumeric) && !listed(NO_OPERAND, word) || word == "a"
    };
    if !words.first().is_some_and(|first| is_operand(first)) {
        return (1, false);
    }
    let mut is_formula = is_glued_formula(bare(words[0]));
    let (mut length, mut depth) = (1, 0);
    while length < words.len() {
        let last = words[length - 1];
        depth = (depth + nesting(last)).max(0);
        match words[length..] {
            _ if is_formula && depth > 0 && !last.ends_with('.') => length += 1,
            _ if ends_clause(last) => break,
            [operator, operand, ..] if joins(operator, operand, is_formula) => {
                let numeric = has_digit(last) || has_digit(operand);
                is_formula |=
                    operator.contains(RELATIONS) || numeric && !matches!(operator, "-" | "+" | "/");
                // A bracket that was open before the formula began is the sentence's.
                if length == 1 && last.starts_with('(') && !operator.contains(ARITHMETIC) {
                    depth = 0;
                }
                length += 2;
            }
            _ => break,
        }
    }
    (length, is_formula)
}

fn joins(operator: &str, operand: &str, in_formula: bool) -> bool {
    let is_symbol =
        || has_digit(operand) || operand.contains(['_', '(']) || bare(operand).chars().count() <= 2;
    match operator {
        "AND" | "OR" | "&&" | "||" | "∧" | "∨" => in_formula,
        "!=" | "!==" | ":=" => true,
        // Mostly a dash.
        "-" | "--" => is_symbol(),
        _ => operator.chars().all(|c| RELATIONS.contains(&c) || ARITHMETIC.contains(&c)),
    }
}

/// `k=60`, `p99<200ms`, `0.7·bm25`, `2^10`.
fn is_glued_formula(word: &str) -> bool {
    let operand = |c: char| c.is_alphanumeric() || matches!(c, ')' | ']');
    word.char_indices().any(|(at, c)| {
        let (before, after) = (&word[..at], &word[at + c.len_utf8()..]);
        let relates = RELATIONS.contains(&c) && !after.is_empty() && {
            !matches!(c, '<' | '>') || after.starts_with(|c: char| c.is_ascii_digit() || c == '=')
        };
        let computes =
            matches!(c, '·' | '×' | '^' | '*') && after.starts_with(char::is_alphanumeric);
        (relates || computes) && before.strip_suffix('!').unwrap_or(before).ends_with(operand)
    })
}

fn nesting(word: &str) -> isize {
    word.chars().map(|c| isize::from("([{".contains(c)) - isize::from(")]}".contains(c))).sum()
}

/// `text` with only the spaces that part two words, and one spelling of each comparison.
pub(super) fn tight(text: &str) -> String {
    let mut tight = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if tight.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
            tight.push(' ');
        }
        tight.push_str(word);
    }
    tight.replace('≤', "<=").replace('≥', ">=").replace('≠', "!=")
}
