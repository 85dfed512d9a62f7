//! What can be read of a policy file that has faults.

use sakshi_text::as_typed;
use toml::{Table, Value};

/// A string or an inline table may span this many lines that look like statements.
const LONGEST_SPAN: usize = 16;

/// A header or a key with its value, and the lines after it that are neither.
pub(crate) struct Statement {
    /// The line that it starts on, from 1.
    pub(crate) line: usize,
    /// What it sets, from the top of the file.
    pub(crate) table: Table,
    /// Whether it is not TOML as it stands.
    pub(crate) is_faulty: bool,
}

/// Reads each statement on its own, so that a slip costs no other.
pub(crate) fn statements(text: &str) -> Vec<Statement> {
    let mut starts = Vec::new();
    let mut offset = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        starts.extend((number == 1 || starts_statement(line)).then_some((number, offset)));
        offset += line.len();
    }
    let (mut statements, mut header, mut at) = (Vec::new(), Some(Vec::new()), 0);
    while let Some(&(line, start)) = starts.get(at) {
        let piece =
            |count: usize| &text[start..starts.get(at + count).map_or(text.len(), |it| it.1)];
        let may_span = ["\"\"\"", "'''", "{"].iter().any(|mark| piece(1).contains(mark));
        let sound = (1..=if may_span { LONGEST_SPAN } else { 1 })
            .find_map(|count| Some((count, piece(count).parse::<Table>().ok()?)));
        let is_faulty = sound.is_none();
        let (count, table) = sound.map_or_else(|| (1, mended(piece(1))), |it| (it.0, Some(it.1)));
        let table = if piece(1).trim_start().starts_with('[') {
            // The keys under a header that cannot be read must not fall to the table before it.
            header = table.as_ref().map(path_of);
            table
        } else {
            header.as_deref().zip(table).map(|(path, table)| nested(path, table))
        };
        statements.push(Statement { line, table: table.unwrap_or_default(), is_faulty });
        at += count;
    }
    statements
}

fn starts_statement(line: &str) -> bool {
    let line = line.trim_start();
    let is_key = |key: &str| !key.starts_with('#') && format!("{key}=0").parse::<Table>().is_ok();
    line.starts_with('[') || line.split_once('=').is_some_and(|(key, _)| is_key(&as_typed(key)))
}

/// The statement as it was meant, where that is beyond doubt. `0,5` is not read as 0.
fn mended(statement: &str) -> Option<Table> {
    let statement = as_typed(statement);
    let first = statement.lines().next()?.trim();
    if let Some(name) = first.strip_prefix('[') {
        let name = name.trim_start_matches('[').split([']', '#']).next()?;
        return format!("[{name}]").parse().ok();
    }
    let (key, value) = statement.split_once('=')?;
    if !value.trim_start().starts_with('[') {
        return first.parse().ok();
    }
    // A list keeps its strings through a missing comma, quote or bracket.
    let items = Vec::from_iter(value.lines().flat_map(strings).map(Value::from));
    (!items.is_empty()).then(|| format!("{key}={}", Value::from(items)).parse().ok())?
}

/// The quoted texts in a line, up to its comment.
fn strings(mut line: &str) -> Vec<&str> {
    let mut strings = Vec::new();
    while let Some(at) = line.find(['"', '\'', '#']).filter(|at| !line[*at..].starts_with('#')) {
        let (quote, rest) = line[at..].split_at(1);
        let (text, after) = rest.split_once(quote).unwrap_or((rest, ""));
        let text = text.trim_end_matches([']', ',', ' ']);
        strings.extend((!text.is_empty()).then_some(text));
        line = after;
    }
    strings
}

fn path_of(header: &Table) -> Vec<String> {
    let levels = std::iter::successors(header.iter().next(), |it| it.1.as_table()?.iter().next());
    levels.map(|(name, _)| name.clone()).collect()
}

pub(crate) fn nested(path: &[String], table: Table) -> Table {
    path.iter().rev().fold(table, |inner, name| Table::from_iter([(name.clone(), inner.into())]))
}

/// How many of the names in `key` lead somewhere in the table.
pub(crate) fn reach(table: &Table, key: &[String]) -> usize {
    match key.split_first().and_then(|(name, rest)| Some((table.get(name)?, rest))) {
        Some((Value::Table(inner), rest)) => 1 + reach(inner, rest),
        Some((Value::Array(items), [index, ..]))
            if index.parse().is_ok_and(|it: usize| it < items.len()) =>
        {
            2
        }
        Some(_) => 1,
        None => 0,
    }
}

/// The table less one key, or one item of a list.
pub(crate) fn without(table: &Table, key: &[String]) -> Table {
    let mut table = table.clone();
    let Some((name, rest)) = key.split_first() else { return Table::new() };
    match (table.get_mut(name), rest.first().map(|index| index.parse::<usize>())) {
        (Some(Value::Table(inner)), Some(_)) => *inner = without(inner, rest),
        (Some(Value::Array(items)), Some(Ok(index))) if index < items.len() => {
            items.remove(index);
        }
        _ => drop(table.remove(name)),
    }
    table
}

/// The lines of valid TOML in which a path such as `"bin\test"` has quietly got a control character.
pub(crate) fn mangled_paths(toml: &str) -> impl Iterator<Item = usize> {
    let is_mangled = |string: &str| {
        let program = string.split(' ').next().unwrap_or_default().as_bytes();
        program.windows(4).any(|it| {
            let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b":.~".contains(&byte);
            is_name(it[0])
                && it[1] == b'\\'
                && b"befnrt".contains(&it[2])
                && it[3].is_ascii_alphabetic()
        })
    };
    let has_one = move |line: &str| {
        let uncommented = line.split('#').next().unwrap_or_default();
        line.contains('\\') && uncommented.split('"').skip(1).step_by(2).any(is_mangled)
    };
    (1..).zip(toml.lines()).filter(move |(_, line)| has_one(line)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_backslash_in_a_first_word_mangles_a_path() {
        let toml = r#"a = "bin\test --all"
            b = ["C:\\temp", 'C:\temp', "printf a\nb", "ends\n"] # "C:\temp"
            c = ["x", "C:\new"]"#;
        assert_eq!(Vec::from_iter(mangled_paths(toml)), [1, 3]);
    }
}
