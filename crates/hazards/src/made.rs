//! The files, checkouts and resources that a command creates.

use sakshi_shell::{Command, git_words};
use sakshi_text::among;
use sakshi_text::path::{self, file_name};

/// Programs whose `-o` names their product.
const PRODUCERS: &str = "curl wget gcc g++ cc clang clang++ go rustc swiftc pandoc";
/// Programs that fail if the named database, resource or bucket exists, and the words before its name.
const CREATORS: &[(&str, &[&str])] = &[
    ("createdb", &[]),
    ("kubectl", &["create", "namespace ns deployment"]),
    ("helm", &["install"]),
    ("aws gsutil", &["mb"]),
    ("gh glab", &["repo", "create"]),
];

/// Files and folders, other than repositories.
pub(crate) fn paths(command: &Command) -> Vec<String> {
    let program = command.program();
    let names_paths = among!(program, "mkdir venv virtualenv uv cp ln install");
    let operands: Vec<_> = if names_paths { command.operands().collect() } else { Vec::new() };
    let named: Vec<String> = match (program, operands.as_slice()) {
        // `mkdir -p` is as happy with a folder that is already there.
        ("mkdir", folders) if !command.has_letter('p') => {
            folders.iter().map(|it| it.to_string()).collect()
        }
        ("venv" | "virtualenv", [folder]) | ("uv", ["venv", folder]) => vec![folder.to_string()],
        ("cp" | "ln" | "install", [.., source, target]) => Vec::from_iter(copy(source, target)),
        _ if among!(program, PRODUCERS) => Vec::from_iter(
            command.value_of("-o -O").filter(|it| !it.ends_with('/')).map(String::from),
        ),
        _ => Vec::new(),
    };
    let written =
        command.redirects.iter().filter(|it| !it.appends && !it.path.starts_with("/dev/"));
    let files = named.iter().map(String::as_str).chain(written.map(|target| target.path.as_str()));
    files.map(|file| path::resolve(&command.folder, file)).collect()
}

/// The target may be a folder that was there before, unless it is named after the source, as
/// `app`, `app.bak` and `app-old` are after `app`.
fn copy(source: &str, target: &str) -> Option<String> {
    let name = Some(file_name(source)).filter(|name| !matches!(*name, "" | "." | ".."))?;
    let is_named_after = file_name(target).strip_prefix(name).is_some_and(|rest| {
        rest.is_empty() || (rest.starts_with(['.', '-', '_']) && !target.ends_with('/'))
    });
    Some(if is_named_after { target.to_owned() } else { format!("{target}/{name}") })
}

/// The folder of a new clone or worktree.
pub(crate) fn checkout(command: &Command) -> Option<String> {
    const WITH_VALUES: &str = "-b -B --branch --depth -o --origin -c --config --reason";
    let (subcommand, rest) = match (command.program(), &command.args[..]) {
        ("git", _) => git_words(command),
        ("gh", [repo, verb, rest @ ..]) if repo == "repo" && verb == "clone" => ("clone", rest),
        _ => return None,
    };
    let mut operands = without_values(rest, WITH_VALUES).filter(|word| !word.starts_with('-'));
    let folder = match (subcommand, operands.next()?, operands.next()) {
        ("clone", _, Some(folder)) | ("worktree", "add", Some(folder)) => folder,
        ("clone", source, None) => file_name(source).trim_end_matches(".git"),
        _ => return None,
    };
    (!folder.is_empty()).then(|| path::resolve(&crate::git_command::repository(command), folder))
}

/// The name of a new database, deployed resource or bucket.
pub(crate) fn resource(command: &Command) -> Option<&str> {
    if among!(command.program(), DATABASE_CLIENTS) {
        return command.args.iter().find_map(|query| {
            let mut words = query.split([' ', ';']);
            let mut is_next = |word| words.next().is_some_and(|it| it.eq_ignore_ascii_case(word));
            (is_next("create") && is_next("database")).then(|| words.next())?
        });
    }
    let is_its = |(programs, words): &&(&str, &[&str])| {
        among(command.program(), programs) && words.iter().all(|it| command.has(it))
    };
    let Some((_, keywords)) = CREATORS.iter().find(is_its) else { return created(command) };
    let mut words = subjects(command).filter(|word| !word.starts_with('-'));
    keywords.iter().all(|choices| words.any(|word| among(word, choices))).then(|| words.next())?
}

/// What `… create NAME` makes, in the clouds' and the platforms' own tools.
fn created(command: &Command) -> Option<&str> {
    const TOOLS: &str = "aws gcloud az heroku fly flyctl wrangler turso pscale doctl hcloud zfs";
    among!(command.program(), TOOLS).then_some(())?;
    let creates =
        |it: &String| it == "create" || it.starts_with("create-") || it.ends_with(":create");
    let next = command.args.get(command.args.iter().position(creates)? + 1)?;
    if next.starts_with('-') { crate::targets::by_flag(command) } else { Some(next) }
}

const DATABASE_CLIENTS: &str =
    "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cqlsh cockroach mongo mongosh";

/// The arguments, without the values of connection flags.
pub(crate) fn subjects(command: &Command) -> impl Iterator<Item = &str> {
    without_values(&command.args, CONNECTION_FLAGS)
}

/// The arguments, less the word after each of these flags.
pub(crate) fn without_values<'a>(
    args: &'a [String],
    flags: &'a str,
) -> impl Iterator<Item = &'a str> {
    let (args, mut previous) = (args.iter().map(String::as_str), "");
    args.filter(move |arg| !among(std::mem::replace(&mut previous, arg), flags))
}

/// Flags whose value says who connects, or to where, and not what is struck.
const CONNECTION_FLAGS: &str = "-U -u --user --username -h --host -p --port --password -n \
    --namespace --profile --region --context --zone";
