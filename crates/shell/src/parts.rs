//! A command line as the parts that a grant can cover.
//!
//! This works on the text as it was typed, unlike the shell parser: `rm '*'` and `rm *` have the
//! same words, and a grant for one must not cover the other.

use sakshi_text::contains_any;

/// The pipelines between `&&`, `||`, `;` and line ends, with spacing evened out. A line with
/// anything that could hide a further command is one part, just as it is.
pub fn parts(line: &str) -> Vec<String> {
    let line = line.trim();
    if contains_any(line, &["\\", "`", "(", ")", "{", "}", "<<", "#", "$'"]) {
        return vec![line.to_owned()];
    }
    let (mut parts, mut part, mut quote) = (Vec::new(), String::new(), None);
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) => {
                quote = Some(open).filter(|open| *open != c);
                part.push(c);
            }
            (_, '\'' | '"') => {
                quote = Some(c);
                part.push(c);
            }
            (_, '&' | '|') if chars.next_if_eq(&c).is_some() => {
                parts.push(std::mem::take(&mut part))
            }
            (_, ';' | '\n') => parts.push(std::mem::take(&mut part)),
            (_, ' ' | '\t') => part.extend((!part.ends_with(' ')).then_some(' ')),
            _ => part.push(c),
        }
    }
    parts.push(part);
    let trimmed = parts.iter().map(|part| part.trim_matches(' '));
    trimmed.filter(|part| !part.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::parts;

    #[test]
    fn every_further_command_is_a_part_or_changes_one() {
        assert_eq!(parts(" a  -f&&b 'x;  y' ||c;d\ne "), ["a -f", "b 'x;  y'", "c", "d", "e"]);
        for whole in ["a | b", "a & b", "a $(b; c)", "a `b; c`", "a \\; b", "a > b", "a '; b"] {
            assert_eq!(parts(whole), [whole]);
        }
    }
}
