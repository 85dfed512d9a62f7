//! Commands that drop data, deployed resources or disks.

use sakshi_shell::Command;
use sakshi_text::{WordFilter, among, path, starts_with_any, until};

use crate::made::{DATABASE_CLIENTS, subjects};
use crate::{CommandContext, DataStore, Harm, Threat, sql};

const DATABASE: Harm = Harm::DropData(DataStore::Database);
const VOLUME: Harm = Harm::DropData(DataStore::Volume);
const BUCKET: Harm = Harm::DropData(DataStore::Bucket);
const RESOURCES: Harm = Harm::DestroyInfrastructure;

/// Programs, the words that must all be among their arguments, and the harm.
type Rule = (&'static str, &'static [&'static str], Harm);

const RULES: &[Rule] = &[
    ("dropdb", &[], DATABASE),
    ("mysqladmin", &["drop"], DATABASE),
    ("prisma", &["migrate", "reset"], DATABASE),
    ("prisma", &["db", "push", "--force-reset --accept-data-loss"], DATABASE),
    ("supabase sqlx diesel", &["db database", "reset drop"], DATABASE),
    ("dotnet dotnet-ef", &["database", "drop"], DATABASE),
    (
        "rails rake sequelize sequelize-cli",
        &["db:drop db:reset db:purge db:drop:all db:migrate:reset db:truncate_all \
           db:migrate:undo:all"],
        DATABASE,
    ),
    ("typeorm", &["schema:drop"], DATABASE),
    ("php", &["artisan", "migrate:fresh migrate:refresh migrate:reset db:wipe"], DATABASE),
    ("php", &["doctrine:database:drop doctrine:schema:drop"], DATABASE),
    ("python python3", &["manage.py ./manage.py", "flush reset_db"], DATABASE),
    ("manage.py django-admin", &["flush reset_db"], DATABASE),
    ("alembic", &["downgrade", "base"], DATABASE),
    ("flyway liquibase", &["clean drop-all dropAll"], DATABASE),
    ("mix", &["ecto.drop ecto.reset"], DATABASE),
    ("heroku", &["pg:reset"], DATABASE),
    (
        "redis-cli valkey-cli",
        &["flushall flushdb FLUSHALL FLUSHDB"],
        Harm::DropData(DataStore::Cache),
    ),
    ("docker podman", &["volume", "rm remove prune"], VOLUME),
    ("docker podman docker-compose", &["down prune", "-v --volumes"], VOLUME),
    ("aws", &["s3", "rm rb --delete"], BUCKET),
    ("gsutil", &["rm rb"], BUCKET),
    ("terraform tofu terragrunt pulumi cdk", &["destroy -destroy"], RESOURCES),
    (
        "kubectl",
        &["delete", "namespace namespaces ns pv pvc statefulset deployment crd --all -A"],
        RESOURCES,
    ),
    ("helm", &["uninstall delete"], RESOURCES),
    (
        "aws",
        &["terminate-instances delete-db-instance delete-db-cluster delete-table delete-stack \
           delete-bucket delete-cluster delete-volume"],
        RESOURCES,
    ),
    ("gcloud az", &["delete"], RESOURCES),
    ("heroku", &["apps:destroy"], RESOURCES),
    ("gh glab", &["repo", "delete"], RESOURCES),
    ("crontab", &["-r -ir -ri"], Harm::DeleteSchedule),
];

/// Each rule's programs, since every command is held against every rule.
const RULES_PROGRAMS: &[WordFilter; RULES.len()] = &{
    let (mut programs, mut at) = ([WordFilter::NONE; RULES.len()], 0);
    while at < RULES.len() {
        programs[at] = WordFilter::NONE.and(RULES[at].0);
        at += 1;
    }
    programs
};

const LOCAL_CLUSTERS: [&str; 7] =
    ["kind-", "k3d-", "minikube", "docker-desktop", "rancher-desktop", "orbstack", "colima"];
const LOCAL_ENDPOINTS: [&str; 2] = ["http://localhost:", "http://127.0.0.1:"];
const DISKS: [&str; 8] = [
    "/dev/sd",
    "/dev/nvme",
    "/dev/vd",
    "/dev/xvd",
    "/dev/hd",
    "/dev/disk",
    "/dev/mmc",
    "/dev/mapper",
];

pub(crate) fn threats(context: &CommandContext<'_>) -> Vec<Threat> {
    let command = context.command;
    let mut threats = match wiped_disk(command) {
        Some(disk) => vec![(Harm::WipeDisk, disk.to_owned())],
        None if among!(command.program(), DATABASE_CLIENTS) => of_queries(context),
        None => of_rules(run_by_package_manager(command).as_ref().unwrap_or(command)),
    };
    let is_test_setting = !threats.is_empty() && is_set_up_for_tests(context);
    threats.retain(|(harm, target)| match *harm {
        DATABASE | BUCKET | RESOURCES if context.footprint.has_created(target) => false,
        DATABASE | BUCKET | RESOURCES if is_emulated(command) => false,
        DATABASE | VOLUME if !target.is_empty() => !is_test_name(target),
        Harm::DropData(DataStore::Bucket) => true,
        Harm::DropData(_) | Harm::OverwriteRows => !is_test_setting,
        _ => true,
    });
    threats
}

/// Whether the command is pointed at a cluster or a cloud that is only simulated on this computer.
fn is_emulated(command: &Command) -> bool {
    let value = |flags: &str| {
        let attached = command.args.iter().filter_map(|arg| arg.split_once('='));
        command.value_of(flags).or(attached.filter(|it| among(it.0, flags)).map(|it| it.1).next())
    };
    value("--context --kube-context").is_some_and(|it| starts_with_any(it, &LOCAL_CLUSTERS))
        || value("--endpoint-url").is_some_and(|it| starts_with_any(it, &LOCAL_ENDPOINTS))
}

fn wiped_disk(command: &Command) -> Option<&str> {
    let prefix = match command.program() {
        "dd" => "of=",
        program if program.starts_with("mkfs") || among!(program, "wipefs shred blkdiscard") => "",
        _ => return None,
    };
    let mut written = command.args.iter().filter_map(|arg| arg.strip_prefix(prefix));
    written.find(|file| starts_with_any(file, &DISKS))
}

fn of_queries(context: &CommandContext<'_>) -> Vec<Threat> {
    let client = context.command;
    let file = client.operand(0);
    if among(client.program(), "sqlite3 duckdb")
        && (file == ":memory:" || context.is_scratch(&path::resolve(&client.folder, file)))
    {
        return Vec::new();
    }
    let echoed = context.feeders().take(1).filter(|c| among(c.program(), "echo printf cat"));
    let texts = std::iter::once(client).chain(echoed).flat_map(|c| c.args.iter().chain(&c.stdin));
    texts.flat_map(|text| sql::threats(text)).collect()
}

/// `pnpm prisma …` runs `prisma …`.
fn run_by_package_manager(command: &Command) -> Option<Command> {
    if !among!(command.program(), "pnpm yarn bun") || among(command.operand(0), "add remove") {
        return None;
    }
    let has_rule = |word: &String| RULES.iter().any(|(programs, ..)| among(word, programs));
    let (path, args) = command.args[command.args.iter().position(has_rule)?..].split_first()?;
    Some(Command::new(path.clone(), args.to_vec()))
}

fn of_rules(command: &Command) -> Vec<Threat> {
    let program = until(command.program(), b'@');
    let applies = |(programs, words, _): &&Rule| {
        among(program, programs) && words.iter().all(|choices| command.has(choices))
    };
    let likely = RULES.iter().zip(RULES_PROGRAMS).filter(|(_, it)| it.may_hold(program));
    let Some((_, words, harm)) =
        likely.map(|(rule, _)| rule).find(applies).filter(|_| command.operand(0) != "plan")
    else {
        return Vec::new();
    };
    let is_keyword = |word: &str| words.iter().any(|choices| among(word, choices));
    let named = subjects(command).skip_while(|word| !words.is_empty() && !is_keyword(word));
    let mut targets: Vec<_> = named.filter(|word| !is_keyword(word) && is_name(word)).collect();
    // Of the tools that drop a database, only these take its name; the rest take settings.
    if targets.is_empty() || (*harm == DATABASE && !among(program, "dropdb mysqladmin")) {
        targets = vec![""];
    }
    targets.into_iter().map(|target| (*harm, target.to_owned())).collect()
}

fn is_name(word: &str) -> bool {
    !word.starts_with('-') && !word.contains('=') && !among(word, "sync .")
}

/// Whether the command's environment or arguments point it at a test database.
fn is_set_up_for_tests(context: &CommandContext<'_>) -> bool {
    let command = context.command;
    let exports = context.earlier().filter(|earlier| earlier.program() == "export");
    let variables = command.prefix.iter().chain(exports.flat_map(|export| &export.args));
    let picks_database = |name: &str| {
        name.ends_with("_ENV") || name.contains("DATABASE") || among(name, "ENV DB DB_NAME DB_URL")
    };
    let mut settings = variables.filter_map(|word| word.split_once('='));
    let is_setting = |arg: &&str| {
        !arg.contains([' ', '\n', '('])
            && !starts_with_any(arg, &["-p", "-u", "-U", "--user", "--pass"])
    };
    settings.any(|(name, value)| picks_database(name) && is_test_name(value))
        || subjects(command).filter(is_setting).any(is_test_name)
}

/// `app_test`, `test.db` or `postgres://db/app_test`, and not `latest`.
fn is_test_name(name: &str) -> bool {
    let name = path::file_name(name.split('?').next().unwrap_or(name)).to_ascii_lowercase();
    let mut parts = name.split(|c: char| !c.is_ascii_alphabetic());
    parts.any(|part| among(part, "test tests testing testdb scratch tmp")) && !name.contains("prod")
}
