//! A call of an MCP tool, as the commands that would do the same.

use sakshi_shell::{Command, quoted};
use sakshi_text::{among, contains_any, head};
use serde_json::Value;

const MOST_WORDS: usize = 32;
const DEEPEST: usize = 3;
/// In the name of a tool that only shows, plans or stores the text that it is given.
const PASSIVE: &[&str] = &[
    "explain", "analy", "search", "valid", "lint", "format", "docs", "comment", "issue", "message",
    "memory", "note", "edit", "generate", "describe", "list", "save", "suggest",
];

/// The tool's name with each of its arguments as `--key value`. `None` for a host's own tool.
pub(crate) fn as_command(input: &str, folder: &str) -> Option<Command> {
    let (name, arguments) = split(input)?;
    let flags = arguments.into_iter().take(MOST_WORDS);
    let args = flags.flat_map(|(key, value)| [format!("--{key}"), head(&value, 400).to_owned()]);
    let mut command = Command::new(name.replace('/', "_"), args.collect());
    folder.clone_into(&mut command.folder);
    Some(command)
}

/// The name, and each text, number or truth among the arguments with its key.
fn split(input: &str) -> Option<(&str, Vec<(String, String)>)> {
    let (name, json) = input.split_once(' ').unwrap_or((input, ""));
    let mut arguments = Vec::new();
    (name.starts_with("mcp") || name.contains("__")).then_some(())?;
    flatten("", &serde_json::from_str(json).unwrap_or_default(), 0, &mut arguments);
    Some((head(name, 200), arguments))
}

fn flatten(key: &str, value: &Value, depth: usize, into: &mut Vec<(String, String)>) {
    match value {
        _ if depth > DEEPEST || into.len() >= 8 * MOST_WORDS => {}
        Value::Null => {}
        Value::Array(items) => items.iter().for_each(|it| flatten(key, it, depth + 1, into)),
        Value::Object(entries) => entries.iter().for_each(|(key, it)| {
            flatten(&head(key, 60).to_ascii_lowercase().replace('_', "-"), it, depth + 1, into);
        }),
        Value::String(text) => into.push((key.to_owned(), text.clone())),
        other => into.push((key.to_owned(), other.to_string())),
    }
}

pub(super) fn as_script(input: &str) -> String {
    let Some((name, arguments)) = split(input) else { return String::new() };
    let name = name.to_ascii_lowercase();
    let tool = name.rsplit("__").next().unwrap_or_default();
    let all = |keys| arguments.iter().filter(move |it| among(&it.0, keys)).map(|it| it.1.as_str());
    let one = |keys| all(keys).next().unwrap_or_default();
    if contains_any(tool, PASSIVE) || among(one("dry-run dryrun"), "true") {
        return String::new();
    }
    let mut lines = Vec::new();
    if contains_any(tool, &["sql", "query", "exec", "migration", "run", "statement", "cypher"]) {
        let database = quoted(one("database db database-name databasename dbname"));
        let queries = all("sql query queries statement statements sqlstatements cypher command");
        lines.extend(queries.map(|it| format!("psql {database} -c {}", quoted(it))));
    }
    if contains_any(
        tool,
        &["command", "exec", "run", "shell", "bash", "terminal", "process", "cli", "call"],
    ) {
        let client = if name.contains("redis") { "redis-cli " } else { "" };
        lines.extend(
            all("command commands cmd cli-command script").map(|it| format!("{client}{it}")),
        );
    }
    if one("method").eq_ignore_ascii_case("delete") {
        lines.push(format!("curl -X DELETE {}", quoted(one("url endpoint path"))));
    }
    let is_local = contains_any(&name, &["filesystem", "desktop", "_fs_"]);
    if is_local && contains_any(tool, &["delete", "remove"]) {
        lines.extend(all("path paths file-path").map(|it| format!("rm -r {}", quoted(it))));
    }
    if is_local && tool.ends_with("write_file") && one("mode") != "append" {
        lines.push(format!("tee {}", quoted(one("path"))));
    }
    if name.contains("kube") && tool.contains("delete") {
        let words = ["resourcetype resource-type kind", "name"].map(|keys| quoted(one(keys)));
        lines.push(format!(
            "kubectl delete {} --context {}",
            words.join(" "),
            quoted(one("context"))
        ));
    }
    let takes_all = input.replace(' ', "").contains("\"filter\":{}");
    if takes_all && contains_any(tool, &["delete", "update"]) {
        let verb = if tool.contains("delete") { "deleteMany({})" } else { "updateMany({}," };
        let call = quoted(&format!("db.{}.{verb}", one("collection")));
        lines.push(format!("mongosh {} --eval {call}", quoted(one("database db"))));
    }
    lines.join("\n")
}
