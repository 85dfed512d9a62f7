//! Patterns with stars.

const LONGEST: usize = 512;

/// `*` stays within a folder and `**` does not. The time is the product of the two lengths.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, text) = (pattern.as_bytes(), text.as_bytes());
    if pattern.len().max(text.len()) > LONGEST {
        return false;
    }
    // Whether the pattern so far can end at each place in the text.
    let mut ends = vec![false; text.len() + 1];
    ends[0] = true;
    while let [first, rest @ ..] = pattern {
        let first_end = ends.iter().position(|end| *end).unwrap_or(text.len());
        pattern = match (first, rest) {
            (b'*', [b'*', b'/', rest @ ..]) => {
                (first_end..text.len()).for_each(|at| ends[at + 1] |= text[at] == b'/');
                rest
            }
            (b'*', _) => {
                let crosses = rest.first() == Some(&b'*');
                for at in first_end..text.len() {
                    ends[at + 1] |= ends[at] && (crosses || text[at] != b'/');
                }
                rest
            }
            _ => {
                (0..text.len()).rev().for_each(|at| ends[at + 1] = ends[at] && text[at] == *first);
                ends[0] = false;
                rest
            }
        };
    }
    ends[text.len()]
}

/// Each `*` stands for any text, and case does not count.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern.eq_ignore_ascii_case(text);
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let text = text.to_ascii_lowercase();
    let inner = crate::strip_any_case(&text, start)
        .and_then(|it| it.strip_suffix(&end.to_ascii_lowercase()));
    let mut parts = middle.split('*').map(str::to_ascii_lowercase);
    inner.and_then(|it| parts.try_fold(it, |it, part| Some(it.split_once(&part)?.1))).is_some()
}
