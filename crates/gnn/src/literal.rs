//! Nested numbers, in braces and parentheses or as JSON.

use crate::problem::quoted;

/// The most axes that a tensor may have.
pub(crate) const MOST_AXES: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Literal {
    /// In the order written.
    pub(crate) numbers: Vec<f64>,
    /// The length at each depth, or `None` if lists of one depth differ.
    pub(crate) shape: Option<Vec<usize>>,
    /// Whether it opens with `[`, as the dialect's do.
    pub(crate) json: bool,
}

/// Why a literal cannot be read, and how many lines after its first.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) lines_in: usize,
    pub(crate) cause: String,
}

/// The lengths met so far at each depth.
#[derive(Default)]
struct Shape {
    lengths: [Option<usize>; MOST_AXES + 1],
    depth_of_numbers: Option<usize>,
    ragged: bool,
}

impl Shape {
    fn list(&mut self, depth: usize, length: usize) {
        self.ragged |= *self.lengths[depth].get_or_insert(length) != length;
    }

    fn number(&mut self, depth: usize) {
        self.ragged |= *self.depth_of_numbers.get_or_insert(depth) != depth;
    }
}

/// Reads one literal, which must be the whole of `text`. Comments have been taken out.
pub(crate) fn read(text: &str) -> Result<Literal, Fault> {
    let (mut numbers, mut shape) = (Vec::new(), Shape::default());
    // Each open list's closing bracket and length.
    let mut open: Vec<(char, usize)> = Vec::new();
    let (mut rest, mut after_item) = (text.trim_start(), false);
    while let Some(first) = rest.chars().next() {
        let fault = |cause: String| {
            Err(Fault { lines_in: text[..text.len() - rest.len()].matches('\n').count(), cause })
        };
        let is_mark = |c: char| c.is_whitespace() || "{}()[],".contains(c);
        let token =
            &rest[..if is_mark(first) { 1 } else { rest.find(is_mark).unwrap_or(rest.len()) }];
        match (first, open.last()) {
            (_, None) if after_item => {
                return fault(format!("{} follows the value", quoted(token)));
            }
            (',', Some(_)) if after_item => after_item = false,
            ('}' | ')' | ']', Some(&(closer, length))) if closer == first => {
                open.pop();
                shape.list(open.len(), length);
                after_item = true;
            }
            (',' | '}' | ')' | ']', _) => return fault(format!("`{first}` is out of place")),
            ('{' | '(' | '[', _) if open.len() > MOST_AXES => {
                return fault(format!("it has more than {MOST_AXES} axes"));
            }
            // Between rows a comma is often left out, and nothing else could be meant.
            ('{' | '(' | '[', _) => {
                open.last_mut().into_iter().for_each(|(_, length)| *length += 1);
                let closer = match first {
                    '(' => ')',
                    '[' => ']',
                    _ => '}',
                };
                open.push((closer, 0));
                after_item = false;
            }
            _ if after_item => {
                return fault(format!("a comma is missing before {}", quoted(token)));
            }
            _ => {
                let Some(value) = number(token) else {
                    return fault(format!("{} is not a finite number", quoted(token)));
                };
                open.last_mut().into_iter().for_each(|(_, length)| *length += 1);
                shape.number(open.len());
                numbers.push(value);
                after_item = true;
            }
        }
        rest = rest[token.len()..].trim_start();
    }
    let unfinished = |cause: String| Err(Fault { lines_in: 0, cause });
    match open.last() {
        Some((closer, _)) => unfinished(format!("it is never closed; a `{closer}` is missing")),
        None if numbers.is_empty() => unfinished("it holds no number".to_owned()),
        None => {
            let lengths: Vec<usize> = shape.lengths.iter().map_while(|length| *length).collect();
            let regular = !shape.ragged && shape.depth_of_numbers == Some(lengths.len());
            let json = text.trim_start().starts_with('[');
            Ok(Literal { numbers, shape: regular.then_some(lengths), json })
        }
    }
}

fn number(token: &str) -> Option<f64> {
    match token {
        "true" | "True" => Some(1.0),
        "false" | "False" => Some(0.0),
        _ => token.replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite()),
    }
}
