//! What a query would drop, empty or overwrite.

use sakshi_text::{among, head};

use crate::{DataStore, Harm, Threat};

const LONGEST_QUERY: usize = 1 << 20;
const MOST_NAMES: usize = 256;

/// `argument` is a query, perhaps attached to its flag.
pub(crate) fn threats(argument: &str) -> Vec<Threat> {
    let query = without_flag(head(argument, LONGEST_QUERY)).to_ascii_lowercase();
    let mut threats = of_mongo(&query.replace("{ }", "{}"));
    let mut created = Vec::new();
    let mut transaction_start = None;
    for statement in code(&query).split(';') {
        let words: Vec<_> = statement.split_whitespace().collect();
        match words[..] {
            ["begin", ..] | ["start", "transaction", ..] => transaction_start = Some(threats.len()),
            ["commit", ..] => transaction_start = None,
            ["rollback"] => threats.truncate(transaction_start.take().unwrap_or(threats.len())),
            // With `if not exists`, the name read here is `if`: the table may be an old one.
            ["create", "table" | "database", name, ..]
            | ["create", "temp" | "temporary", "table", "if", "not", "exists", name, ..]
            | ["create", "temp" | "temporary", "table", name, ..] => created.push(unquoted(name)),
            _ => {
                let is_old = |(_, name): &Threat| !created.contains(name) && !name.starts_with('#');
                threats.extend(of_statement(&words).into_iter().filter(is_old));
            }
        }
        created.truncate(MOST_NAMES);
        threats.truncate(MOST_NAMES);
    }
    threats
}

/// `--command=…` or `-e…`
fn without_flag(argument: &str) -> &str {
    let short_flags = ["-e", "-c", "-q", "-Q"];
    match argument.split_once('=') {
        Some((flag, query)) if flag.starts_with("--") && !flag.contains(' ') => query,
        _ => short_flags.iter().find_map(|f| argument.strip_prefix(f)).unwrap_or(argument),
    }
}

/// The query without its comments and strings, and with its commas and brackets as words.
fn code(query: &str) -> String {
    let mut code = String::with_capacity(query.len());
    let mut rest = query;
    while let Some(first) = rest.chars().next() {
        let skipped =
            [("--", "\n"), ("/*", "*/"), ("'", "'")].into_iter().find_map(|(start, end)| {
                Some(rest.strip_prefix(start)?.split_once(end).map_or("", |(_, after)| after))
            });
        match first {
            _ if skipped.is_some() => code.push(' '),
            ',' | '(' | ')' => code.extend([' ', first, ' ']),
            _ => code.push(first),
        }
        rest = skipped.unwrap_or(&rest[first.len_utf8()..]);
    }
    code
}

fn of_statement(words: &[&str]) -> Vec<Threat> {
    let words: Vec<_> =
        words.iter().copied().filter(|word| !among(word, "if exists only")).collect();
    let (harm, names) = match &words[..] {
        ["drop", "table" | "measurement", list @ ..] => {
            (Harm::DropData(DataStore::Table), listed(list))
        }
        ["drop", "database" | "schema" | "keyspace", list @ ..] => {
            (Harm::DropData(DataStore::Database), listed(list))
        }
        ["drop", "type" | "extension" | "domain", name, "cascade"] => {
            (Harm::DropData(DataStore::Column), vec![*name])
        }
        ["drop", "owned", ..] => (Harm::DropData(DataStore::Database), vec![""]),
        ["match", "(", node, ")", "detach", "delete", _] if !node.contains('{') => {
            (Harm::DropData(DataStore::Rows), vec![""])
        }
        ["truncate", "table", list @ ..] | ["truncate", list @ ..] => {
            (Harm::DropData(DataStore::Rows), listed(list))
        }
        ["delete", "from", name, rest @ ..] if takes_every_row(rest) => {
            (Harm::DropData(DataStore::Rows), vec![*name])
        }
        ["update", name, rest @ ..] if rest.contains(&"set") && takes_every_row(rest) => {
            (Harm::OverwriteRows, vec![*name])
        }
        ["alter", "table", _, changes @ ..] => (
            Harm::DropData(DataStore::Column),
            changes.split(|it| *it == ",").filter_map(dropped).collect(),
        ),
        _ => return Vec::new(),
    };
    names.into_iter().take(MOST_NAMES).map(|name| (harm, unquoted(name))).collect()
}

/// The column or the partition that one change of a table drops.
fn dropped<'a>(change: &[&'a str]) -> Option<&'a str> {
    match change {
        ["drop", "column" | "partition", name, ..] | ["drop", name] | ["drop", name, "cascade"] => {
            Some(name)
        }
        _ => None,
    }
}

fn listed<'a>(list: &[&'a str]) -> Vec<&'a str> {
    list.split(|word| *word == ",").filter_map(|item| item.first().copied()).collect()
}

fn takes_every_row(rest: &[&str]) -> bool {
    let mut depth = 0_usize;
    let narrows = rest.iter().position(|word| {
        depth = (depth + usize::from(*word == "(")).saturating_sub(usize::from(*word == ")"));
        depth == 0 && among(word, "where limit join")
    });
    narrows.is_none_or(|at| {
        rest[at] == "where" && among(&rest[at + 1..].concat(), "true 1 1=1 id>0 id>=0 idisnotnull")
    })
}

fn unquoted(name: &str) -> String {
    head(name, 200).replace(['"', '`', '[', ']'], "")
}

fn of_mongo(script: &str) -> Vec<Threat> {
    let mut threats = Vec::new();
    if script.contains(".dropdatabase(") {
        threats.push((Harm::DropData(DataStore::Database), String::new()));
    }
    for (call, harm) in [
        (".drop()", Harm::DropData(DataStore::Table)),
        (".deletemany({})", Harm::DropData(DataStore::Rows)),
        (".deletemany()", Harm::DropData(DataStore::Rows)),
        (".remove({})", Harm::DropData(DataStore::Rows)),
        (".updatemany({},", Harm::OverwriteRows),
    ] {
        for (at, _) in script.match_indices(call).take(MOST_NAMES) {
            let mut names = script[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_');
            let collection = names.find(|name| !name.is_empty()).unwrap_or_default();
            threats.push((harm, unquoted(collection)));
        }
    }
    threats
}
