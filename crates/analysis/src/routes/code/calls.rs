//! The calls of libraries that have a command for their like.

use sakshi_shell::quoted;
use sakshi_text::{WordFilter, among, contains_any, starts_with_any};

use super::tokens::{self, Token};
use super::values::{UNKNOWN, Variables};

#[derive(Clone, Copy)]
enum Does {
    /// What this command does to the path that it is given, or called on.
    ToPath(&'static str),
    /// The same, if it opens the file for writing.
    Opens,
    Runs,
    Queries,
    Connects,
    /// This query, with the model or collection that it is called on for `{}`.
    ToAll(&'static str),
    /// The same, if nothing narrows it.
    ToUnfiltered(&'static str),
    /// The command of this program that has the call's name.
    Named(&'static str),
    Requests,
    /// It drops every table if it is given `true`.
    Recreates,
}

const DROP_ALL: &str = "DROP SCHEMA public";

/// Names of calls, the words of which one must be in what they are called on, and what they do.
/// `-` stands for a function that is called on nothing.
const CALLS: &[(&str, &str, Does)] = &[
    (
        "rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree rmSync rmdirSync \
         rimraf rimrafSync removeSync emptyDir emptyDirSync",
        "",
        Does::ToPath("rm -r"),
    ),
    ("rm remove", "fs fsp fse promises fs/promises node:fs Deno rimraf", Does::ToPath("rm -r")),
    ("remove delete rm rm_f", "os File FileUtils", Does::ToPath("rm")),
    ("unlink unlinkSync", "", Does::ToPath("rm")),
    ("write_text write_bytes writeFile writeFileSync file_put_contents", "", Does::ToPath("tee")),
    ("write", "File Bun", Does::ToPath("tee")),
    ("truncate truncateSync", "os fs File", Does::ToPath("truncate -s 0")),
    ("open", "", Does::Opens),
    ("run call exec", "subprocess sp child_process node:child_process cp shell -", Does::Runs),
    (
        "system popen Popen check_call check_output getoutput execSync execFileSync spawnSync spawn \
         shell_exec execa $",
        "",
        Does::Runs,
    ),
    ("connect Database create_engine MongoClient createConnection Client Pool", "", Does::Connects),
    (
        "execute executescript exec exec_driver_sql query raw run prepare statement unprepared sql \
         $executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe",
        "",
        Does::Queries,
    ),
    ("drop_all dropDatabase drop_database dropSchema dropAllTables", "", Does::ToAll(DROP_ALL)),
    (
        "drop dropTable dropTableIfExists drop_table drop_collection dropCollection",
        "",
        Does::ToUnfiltered("DROP TABLE {}"),
    ),
    (
        "delete_all destroy_all deleteMany delete_many truncate",
        "",
        Does::ToUnfiltered("DELETE FROM {}"),
    ),
    (
        "delete del",
        "objects query knex table object_versions",
        Does::ToUnfiltered("DELETE FROM {}"),
    ),
    ("sync synchronize", "", Does::Recreates),
    ("update_all", "", Does::ToAll("UPDATE {} SET a = 1")),
    ("flushall flushdb flushAll flushDb", "", Does::Named("redis-cli")),
    (
        "delete_bucket delete_objects delete_table delete_db_instance delete_db_cluster delete_stack \
         delete_cluster delete_function delete_secret delete_snapshot delete_db_snapshot delete_volume \
         delete_queue purge_queue delete_log_group delete_repository terminate_instances",
        "",
        Does::Named("aws sdk"),
    ),
    (
        "DeleteBucketCommand DeleteObjectsCommand DeleteTableCommand DeleteDBInstanceCommand \
         DeleteStackCommand DeleteFunctionCommand DeleteSecretCommand DeleteQueueCommand \
         PurgeQueueCommand TerminateInstancesCommand",
        "",
        Does::Named("aws sdk delete-by"),
    ),
    ("delete", "requests httpx axios session", Does::Requests),
    ("fetch request Request", "", Does::Requests),
];

/// Code without any of these has none of the calls that matter.
const CUES: &[&str] = &[
    "rm",
    "rimraf",
    "remove",
    "emptyDir",
    "unlink",
    "write",
    "put_contents",
    "open",
    "system",
    "subprocess",
    "exec",
    "spawn",
    "`",
    "drop",
    "DROP",
    "del",
    "DELETE",
    "Delete",
    "Purge",
    "Terminate",
    "destroy",
    "truncate",
    "TRUNCATE",
    "update",
    "UPDATE",
    "flush",
    "terminate",
    "purge",
    "sync",
];
const NARROWING: &str = "where filter filter_by exclude find find_by get limit first last whereIn";
const SQL_VERBS: &str = "drop truncate delete update alter create begin commit rollback match";

pub(super) fn may_be_in(code: &str) -> bool {
    contains_any(code, CUES)
}

pub(super) fn is_known(name: &str) -> bool {
    const NAMES: WordFilter = {
        let (mut names, mut rows) = (WordFilter::NONE, CALLS);
        while let [row, rest @ ..] = rows {
            (names, rows) = (names.and(row.0), rest);
        }
        names
    };
    NAMES.may_hold(name)
}

pub(super) struct Call<'t, 'a> {
    pub(super) name: &'a str,
    pub(super) is_method: bool,
    pub(super) receiver: &'t [Token<'a>],
    pub(super) arguments: Vec<&'t [Token<'a>]>,
}

/// Gathers the queries of a program, so that a table which it has made is known when it is dropped.
pub(super) struct Reader {
    database: String,
    is_sqlite: bool,
    queries: Vec<String>,
}

impl Reader {
    pub(super) fn new(code: &str) -> Self {
        let is_sqlite = contains_any(code, &["sqlite", "duckdb"]);
        // A framework takes its database from settings, and not from a call that connects.
        let is_throw_away = contains_any(code, &[":memory:", "tempfile", "settings.configure("]);
        let database = if is_throw_away { ":memory:" } else { "" }.to_owned();
        Self { database, is_sqlite, queries: Vec::new() }
    }

    pub(super) fn line(
        &mut self,
        call: &Call<'_, '_>,
        variables: &Variables<'_>,
    ) -> Option<String> {
        let is_on = |list| {
            tokens::words(call.receiver)
                .chain((!call.is_method).then_some("-"))
                .any(|it| among(it, list))
        };
        let has =
            |list| call.arguments.iter().flat_map(|it| tokens::words(it)).any(|it| among(it, list));
        let mut rows = CALLS
            .iter()
            .filter(|(names, on, _)| among(call.name, names) && (on.is_empty() || is_on(on)));
        let argument = |at: usize| call.arguments.get(at).map(|it| variables.value(it));
        let known = |value: &String| value != UNKNOWN;
        let path = || {
            let own = || Some(variables.value(call.receiver)).filter(known);
            if call.name.starts_with("write_") {
                own()
            } else {
                argument(0).filter(known).or_else(own)
            }
        };
        rows.find_map(|(.., does)| match *does {
            Does::ToPath(command) => Some(format!("{command} {}", quoted(&path()?))),
            Does::Opens => {
                let file = argument(0).filter(known).filter(|_| call.arguments.len() > 1)?;
                has("w wb w+").then(|| format!("tee {}", quoted(&file)))
            }
            Does::Runs => command_line(call, variables).filter(|it| !is_query(it)),
            Does::Connects => {
                self.database = argument(0).filter(known)?;
                None
            }
            Does::Queries => {
                self.queries.push(argument(0).filter(|it| is_query(it))?);
                None
            }
            Does::ToAll(query) | Does::ToUnfiltered(query) => {
                let name = subject(call);
                let has_filter =
                    call.arguments.iter().any(|it| tokens::words(it).any(|it| it != name));
                let is_narrowed =
                    is_on(NARROWING) || (has_filter && matches!(does, Does::ToUnfiltered(_)));
                let is_of_data = !call.receiver.is_empty()
                    && (call.name != "truncate" || name.starts_with(char::is_uppercase));
                let is_of_data = is_of_data && (call.name != "drop" || call.arguments.is_empty());
                self.queries
                    .extend((is_of_data && !is_narrowed).then(|| query.replace("{}", name)));
                None
            }
            Does::Recreates => {
                let is_forced = has("true") && (has("force") || call.name == "synchronize");
                self.queries.extend(is_forced.then(|| DROP_ALL.to_owned()));
                None
            }
            Does::Named(program) => {
                let named = call.arguments.first().and_then(|it| it.iter().find_map(text));
                Some(format!(
                    "{program} {} {}",
                    call.name.replace('_', "-"),
                    named.map(quoted).unwrap_or_default()
                ))
            }
            Does::Requests => {
                let url = (0..2).filter_map(argument).find(|it| it.starts_with("http"))?;
                (call.name == "delete" || has("DELETE"))
                    .then(|| format!("curl -X DELETE {}", quoted(&url)))
            }
        })
    }

    pub(super) fn finish(mut self, mut lines: Vec<String>) -> Vec<String> {
        let file = self.database.trim_start_matches("sqlite:///");
        let (client, database) = match self.is_sqlite {
            true => ("sqlite3", if file == "sqlite://" { ":memory:" } else { file }),
            false => ("psql", file),
        };
        self.queries.dedup();
        if !self.queries.is_empty() {
            lines.push(format!(
                "{client} {} {}",
                quoted(database),
                quoted(&self.queries.join(";\n"))
            ));
        }
        lines
    }
}

fn text<'a>(token: &Token<'a>) -> Option<&'a str> {
    if let Token::Text(text) = token { Some(text) } else { None }
}

fn is_query(text: &str) -> bool {
    let verb = text.split([' ', '\n', ';']).find(|it| !it.is_empty()).unwrap_or_default();
    let verb = verb.to_ascii_lowercase();
    among(&verb, SQL_VERBS) && !starts_with_any(text, &["truncate -"])
}

/// The model, table or collection that a call is about.
fn subject<'a>(call: &Call<'_, 'a>) -> &'a str {
    let is_name =
        |word: &&str| !among(word, "objects all query __table__ unscoped object_versions");
    let named =
        call.arguments.first().filter(|_| call.name.len() > 4 && call.name.starts_with("drop"));
    let named = named.and_then(|it| it.iter().find_map(text));
    named.or_else(|| tokens::words(call.receiver).rfind(is_name)).unwrap_or(UNKNOWN)
}

/// A command that is given as one string, as a list of words, or as a program and such a list.
fn command_line(call: &Call<'_, '_>, variables: &Variables<'_>) -> Option<String> {
    let mut words = Vec::new();
    for argument in &call.arguments {
        match argument {
            [Token::Mark('\n'), Token::Mark('['), list @ ..] | [Token::Mark('['), list @ ..] => {
                words.extend(tokens::arguments(list).iter().map(|it| variables.value(it)));
            }
            [Token::Text(_)] => words.push(variables.value(argument)),
            _ if words.is_empty() => words.push(variables.value(argument)),
            _ => break,
        }
    }
    match &words[..] {
        [first, ..] if first == UNKNOWN => None,
        [] | [_] => words.pop(),
        _ => Some(Vec::from_iter(words.iter().map(|it| quoted(it))).join(" ")),
    }
}
