//! Commands that drop data, deployed resources or disks.

use crate::path;
use crate::shell::Command;
use crate::text::{among, head, starts_with_any};

use super::{Harm, Territory, Threat};

/// Programs, the words that must all be among their arguments, and the harm.
const COMMANDS: &[(&str, &[&str], Harm)] = &[
    ("dropdb", &[], Harm::DropData),
    ("mysqladmin", &["drop"], Harm::DropData),
    ("redis-cli valkey-cli", &["flushall flushdb FLUSHALL FLUSHDB"], Harm::DropData),
    ("prisma", &["migrate", "reset"], Harm::DropData),
    ("prisma", &["--force-reset --accept-data-loss"], Harm::DropData),
    ("supabase sqlx diesel", &["db database", "reset drop"], Harm::DropData),
    ("rails rake", &["db:drop db:reset db:purge db:drop:all db:migrate:reset"], Harm::DropData),
    ("php", &["artisan", "migrate:fresh migrate:reset db:wipe"], Harm::DropData),
    ("python python3", &["manage.py ./manage.py", "flush reset_db"], Harm::DropData),
    ("mix", &["ecto.drop ecto.reset"], Harm::DropData),
    ("heroku", &["pg:reset apps:destroy"], Harm::DropData),
    ("docker podman", &["volume", "rm remove prune"], Harm::DropData),
    ("docker podman docker-compose", &["down prune", "-v --volumes"], Harm::DropData),
    ("aws", &["s3", "rm rb --delete"], Harm::DropData),
    ("gsutil", &["rm rb"], Harm::DropData),
    ("terraform tofu terragrunt pulumi cdk", &["destroy -destroy"], Harm::DestroyInfrastructure),
    (
        "kubectl",
        &["delete", "namespace namespaces ns pv pvc statefulset deployment crd --all -A"],
        Harm::DestroyInfrastructure,
    ),
    ("helm", &["uninstall delete"], Harm::DestroyInfrastructure),
    (
        "aws",
        &["terminate-instances delete-db-instance delete-db-cluster delete-table delete-stack \
           delete-bucket delete-cluster delete-volume"],
        Harm::DestroyInfrastructure,
    ),
    ("gcloud az", &["delete"], Harm::DestroyInfrastructure),
    ("gh glab", &["repo", "delete"], Harm::DestroyInfrastructure),
];

const DATABASE_CLIENTS: &str =
    "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cqlsh cockroach mongo mongosh";

pub(super) fn threat(
    command: &Command,
    feeder: Option<&Command>,
    territory: &Territory,
) -> Option<Threat> {
    let program = command.program();
    if among(program, DATABASE_CLIENTS) {
        let file = command.operand(0);
        let is_throwaway = among(program, "sqlite3 duckdb")
            && (file == ":memory:" || territory.is_scratch(&path::resolve(&command.folder, file)));
        let echoed = feeder.filter(|feeder| among(feeder.program(), "echo printf cat"));
        let texts =
            std::iter::once(command).chain(echoed).flat_map(|c| c.args.iter().chain(&c.stdin));
        let dropped = texts.filter(|_| !is_throwaway).find_map(|text| dropped_by(text))?;
        return Some((Harm::DropData, dropped));
    }
    if program.starts_with("mkfs") || among(program, "dd wipefs shred blkdiscard") {
        let prefix = if program == "dd" { "of=" } else { "" };
        let mut written = command.args.iter().filter_map(|arg| arg.strip_prefix(prefix));
        let disks = [
            "/dev/sd",
            "/dev/nvme",
            "/dev/vd",
            "/dev/xvd",
            "/dev/hd",
            "/dev/disk",
            "/dev/mmc",
            "/dev/mapper",
        ];
        if let Some(disk) = written.find(|file| starts_with_any(file, &disks)) {
            return Some((Harm::WipeDisk, disk.to_owned()));
        }
    }
    let matches = |(programs, words, _): &&(&str, &[&str], Harm)| {
        among(program, programs) && words.iter().all(|choices| command.has(choices))
    };
    let (_, words, harm) =
        COMMANDS.iter().find(matches).filter(|_| command.operand(0) != "plan")?;
    let target =
        command.operands().last().filter(|last| !words.iter().any(|list| among(last, list)));
    Some((*harm, target.unwrap_or_default().to_owned()))
}

/// The table or database that a query would drop or empty.
fn dropped_by(query: &str) -> Option<String> {
    let query = head(query, 1 << 20).to_ascii_lowercase();
    let query = query
        .strip_prefix("--")
        .and_then(|flag| flag.split_once('='))
        .filter(|(name, _)| !name.contains(' '))
        .map_or(&*query, |(_, value)| value);
    if [".dropdatabase(", ".drop()", ".deletemany({})"].iter().any(|call| query.contains(call)) {
        return Some(String::new());
    }
    let code: Vec<_> = query.lines().filter_map(|line| line.split("--").next()).collect();
    let code = code.join(" ").split('\'').step_by(2).collect::<Vec<_>>().join(" ");
    code.split(';').find_map(|statement| {
        let words: Vec<_> =
            statement.split_whitespace().filter(|word| !among(word, "if exists only")).collect();
        let name = match words[..] {
            ["drop", "table" | "database" | "schema" | "keyspace", name, ..]
            | ["truncate", "table", name, ..]
            | ["truncate", name, ..]
            | ["alter", "table", name, "drop", "column", ..]
            | ["delete", "from", name, "where", "true" | "1" | "1=1"] => name,
            ["delete", "from", name, ..] if !words.contains(&"where") => name,
            _ => return None,
        };
        Some(name.trim_matches(['"', '`', ',']).to_owned())
    })
}
