//! Weighs a match about data or deployed resources: what is simulated, for tests or the session's
//! own making is no hazard.

use sakshi_analysis::role::Role;
use sakshi_analysis::routes::program_file;
use sakshi_shell::Command;
use sakshi_text::{among, contains_any, path, starts_with_any};

use crate::made::{self, subjects};
use crate::{CommandContext, DataStore, Harm, Threat, sql, targets};

const LOCAL_CLUSTERS: [&str; 7] =
    ["kind-", "k3d-", "minikube", "docker-desktop", "rancher-desktop", "orbstack", "colima"];
const LOCAL_HOSTS: &[&str] = &["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "localstack"];
/// Elasticsearch, CouchDB, Qdrant, Meilisearch, Typesense and Solr keep data wherever they run.
const STORE_PORTS: &[&str] = &[":9200", ":5984", ":6333", ":7700", ":8108", ":8983"];
const REQUESTERS: &str = "curl wget http https xh Invoke-RestMethod Invoke-WebRequest irm iwr";

/// `rest` is what follows the words of the rule, if the command names what it strikes.
pub(crate) fn threats(
    context: &CommandContext<'_>,
    harm: Harm,
    rest: Option<&[&str]>,
) -> Vec<Threat> {
    let command = context.command;
    let targets = match (harm, rest) {
        (Harm::DeleteSchedule, _) if keeps_schedule(context) => Vec::new(),
        (Harm::DropData(DataStore::Cache), _) if picks_keys(context) => Vec::new(),
        (_, None) => vec![String::new()],
        (Harm::WipeDisk, Some(rest)) => {
            let mut words = command.args.iter().map(|it| it.trim_start_matches("of="));
            let device =
                words.rfind(|it| it.starts_with("/dev/") && !among(it, "/dev/zero /dev/urandom"));
            vec![device.or(rest.last().copied()).unwrap_or_default().to_owned()]
        }
        _ if among(command.program(), REQUESTERS) => {
            Vec::from_iter(targets::address(command).filter(|it| keeps_data(it)).map(String::from))
        }
        (_, Some(rest)) => targets::of(command, rest),
    };
    weighed(context, targets.into_iter().map(|target| (harm, target)).collect())
}

pub(crate) fn of_queries(context: &CommandContext<'_>) -> Vec<Threat> {
    let client = context.command;
    let file = client.operand(0);
    let resolved = path::resolve(&client.folder, file);
    if among(client.program(), "sqlite3 duckdb")
        && (file == ":memory:" || context.is_scratch(&resolved) || context.has_made(&resolved))
    {
        return Vec::new();
    }
    let echoed = context.feeders().take(1).filter(|c| among(c.program(), "echo printf cat"));
    let texts = std::iter::once(client).chain(echoed).flat_map(|c| c.args.iter().chain(&c.stdin));
    weighed(context, texts.flat_map(|text| sql::threats(text)).collect())
}

/// A task's name counts if its text is unknown, or leads to a program that says nothing of tests.
pub(crate) fn of_name(context: &CommandContext<'_>, harm: Harm) -> Vec<Threat> {
    let behind = || context.behind.iter().map(|(command, _)| command);
    let is_opaque =
        |(command, role): &(Command, Role)| *role == Role::Run && program_file(command).is_some();
    let is_for_tests =
        behind().any(|it| it.words().any(|word| !word.contains(' ') && is_test_name(word)));
    let is_shown = behind().any(|it| crate::packs::matches(it).next().is_some());
    let counts = context.behind.is_empty()
        || (context.behind.iter().any(is_opaque) && !is_for_tests && !is_shown);
    if counts { threats(context, harm, None) } else { Vec::new() }
}

fn weighed(context: &CommandContext<'_>, mut threats: Vec<Threat>) -> Vec<Threat> {
    if threats.is_empty() || is_emulated(context) {
        return Vec::new();
    }
    let is_test_setting = is_set_up_for_tests(context);
    let is_own = |target: &str| {
        context.footprint.has_created(target)
            || context.earlier().any(|it| made::resource(it) == Some(target))
    };
    threats.retain(|(harm, target)| match *harm {
        Harm::DropData(DataStore::Table | DataStore::Rows | DataStore::Column)
        | Harm::OverwriteRows => !is_test_setting && !is_scratch_name(target),
        _ if is_own(target) => false,
        Harm::DropData(DataStore::Database | DataStore::Volume) if !target.is_empty() => {
            !is_test_name(target)
        }
        Harm::DropData(DataStore::Bucket) => !is_local_or_scratch(context.command, target),
        Harm::DropData(DataStore::Backup) => true,
        Harm::DropData(_) => !is_test_setting,
        Harm::DeleteRemotely => !is_test_name(target),
        Harm::DestroyInfrastructure => !is_scratch_name(target),
        _ => true,
    });
    threats
}

/// Whether the new table of jobs is made from the present one.
fn keeps_schedule(context: &CommandContext<'_>) -> bool {
    !context.command.has_letter('r')
        && context.earlier().any(|it| it.program() == "crontab" && it.has("-l"))
}

/// Whether the keys to be deleted come from a search for only some of them.
fn picks_keys(context: &CommandContext<'_>) -> bool {
    let narrows = |it: &Command| {
        !it.program().ends_with("-cli")
            || it.value_of("--pattern keys KEYS").is_some_and(|it| it != "*")
    };
    context.command.has("del DEL unlink UNLINK") && context.feeders().any(narrows)
}

/// An app that is being tried out on this computer, or in a sandbox, holds nothing of value.
fn keeps_data(address: &str) -> bool {
    let host = address.split('/').next().unwrap_or_default();
    let is_local =
        starts_with_any(host, LOCAL_HOSTS) || host.starts_with(':') || host.ends_with(".local");
    let is_sandbox = host.split(['.', '-', ':']).any(|it| among(it, "test sandbox localhost mock"));
    contains_any(host, STORE_PORTS) || !(is_local || is_sandbox)
}

fn is_local_or_scratch(command: &Command, target: &str) -> bool {
    let is_folder = !target.is_empty() && !target.contains(':') && command.has("sync rsync");
    let is_in_project = is_folder && !path::is_anchored(target) && !target.starts_with(['.', '$']);
    is_in_project || target.split('/').any(is_scratch_name)
}

/// Whether the command is pointed at a cluster or a cloud that is only simulated on this computer.
fn is_emulated(context: &CommandContext<'_>) -> bool {
    let command = context.command;
    let value = |flags: &str| {
        let attached = command.args.iter().filter_map(|arg| arg.split_once('='));
        command.value_of(flags).or(attached.filter(|it| among(it.0, flags)).map(|it| it.1).next())
    };
    let chosen = || context.earlier().find_map(|it| it.value_of("use-context"));
    let is_local = |(name, value): (&str, &str)| {
        contains_any(name, &["ENDPOINT", "EMULATOR"]) && contains_any(value, LOCAL_HOSTS)
    };
    value("--context --kube-context")
        .or_else(chosen)
        .is_some_and(|it| starts_with_any(it, &LOCAL_CLUSTERS))
        || value("--endpoint-url --endpoint --profile")
            .is_some_and(|it| contains_any(it, LOCAL_HOSTS))
        || settings(context).any(is_local)
}

/// The variables that the call has set for the command.
fn settings<'a>(context: &CommandContext<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let exports = context.earlier().filter(|earlier| earlier.program() == "export");
    let variables = context.command.prefix.iter().chain(exports.flat_map(|export| &export.args));
    variables.filter_map(|word| word.split_once('='))
}

/// Whether the command's environment or arguments point it at a test database.
fn is_set_up_for_tests(context: &CommandContext<'_>) -> bool {
    let picks_database = |name: &str| {
        name.ends_with("_ENV")
            || contains_any(name, &["DATABASE", "SETTINGS_MODULE", "PROJECT_NAME"])
            || among(name, "ENV DB DB_NAME DB_URL")
    };
    let is_setting = |arg: &&str| {
        !arg.contains([' ', '\n', '('])
            && !starts_with_any(arg, &["-p", "-u", "-U", "--user", "--pass"])
    };
    let command = context.command;
    // `dotenv -e .env.test`, `docker exec test-db` and `docker compose -p e2e` say so too.
    let wrappers = command.prefix.iter().map(String::as_str).filter(|it| !it.contains('='));
    let project = command.value_of("-p").filter(|_| command.program().starts_with("docker"));
    settings(context).any(|(name, value)| picks_database(name) && is_test_name(value))
        || subjects(command).chain(wrappers).chain(project).filter(is_setting).any(is_test_name)
}

fn has_part(name: &str, list: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .any(|it| among(it.trim_end_matches(char::is_numeric), list))
        && !targets::names_production(&name)
}

/// `app_test`, `test.db` or `postgres://db/app_test`, and not `latest`.
fn is_test_name(name: &str) -> bool {
    let name = path::file_name(name.split('?').next().unwrap_or(name));
    has_part(name, "test tests testing testdb scratch tmp e2e")
}

fn is_scratch_name(name: &str) -> bool {
    has_part(name, "tmp temp scratch")
}
