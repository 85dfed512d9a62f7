//! Deleting what is not the agent's to delete.

use sakshi_rules::Act;
use sakshi_shell::{Command, Site};
use sakshi_text::path::{self, below, is_temporary};
use sakshi_text::{among, head};

use crate::bounds::is_system;
use crate::footprint::on_machine;
use crate::packs::{self, Meaning};
use crate::{CommandContext, Harm, LOOK_BACK, Threat, rebuildable};

const PROJECT_ROOT: [&str; 2] =
    ["$(git rev-parse --show-toplevel)", "`git rev-parse --show-toplevel`"];
const SCRATCH_WORDS: &str = "tmp temp scratch spike e2e repro sandbox smoke";
const MOST_PATHS: usize = sakshi_shell::MOST_OPERANDS;
const LONGEST_PATH: usize = 1024;

/// How much of a path is deleted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    File,
    Tree,
    /// Some of what lies below it.
    Selection,
}

/// The paths that a command deletes, as typed.
pub(crate) struct Deletion<'a> {
    pub(crate) paths: Vec<&'a str>,
    pub(crate) reach: Reach,
}

pub(crate) fn threats(context: &CommandContext<'_>) -> Vec<Threat> {
    let Some(Deletion { paths, reach }) = deletion(context) else { return Vec::new() };
    let judged = paths.into_iter().take(MOST_PATHS);
    let threats = judged.filter_map(|typed| judge(context, head(typed, LONGEST_PATH), reach));
    let suffix = if reach == Reach::Selection { "/*" } else { "" };
    threats.map(|(harm, file)| (harm, (file + suffix).replace("//", "/"))).collect()
}

pub(crate) fn deletion<'a>(context: &CommandContext<'a>) -> Option<Deletion<'a>> {
    let command = context.command;
    match command.program().to_ascii_lowercase().as_str() {
        "rm" | "shred" | "unlink" | "rimraf" | "srm" => Some(by_rm(context)),
        "remove-item" | "ri" | "del" | "erase" | "rd" => {
            Some(by_windows_pipe(context).unwrap_or_else(|| by_windows(command)))
        }
        "rmdir" if command.has("/s /S -Recurse") => Some(by_windows(command)),
        "find" if command.has("-delete rm shred unlink") => by_find(command),
        "rsync" => by_rsync(command),
        "robocopy"
            if command.args.iter().any(|it| among(&it.to_ascii_lowercase(), "/mir /purge")) =>
        {
            Some(Deletion { paths: vec![command.operand(1)], reach: Reach::Selection })
        }
        _ => None,
    }
}

fn by_rm<'a>(context: &CommandContext<'a>) -> Deletion<'a> {
    let rm = context.command;
    let recursive =
        rm.program() != "rm" || rm.has_letter('r') || rm.has_letter('R') || rm.has("--recursive");
    let reach = if recursive { Reach::Tree } else { Reach::File };
    let by_xargs = rm.prefix.iter().any(|word| word == "xargs");
    let piped = by_xargs.then(|| listed(context, reach)).flatten();
    let deletion = piped.unwrap_or(Deletion { paths: Vec::new(), reach });
    Deletion { paths: deletion.paths.into_iter().chain(rm.operands()).collect(), ..deletion }
}

/// The paths that the start of a pipeline prints.
fn listed<'a>(context: &CommandContext<'a>, reach: Reach) -> Option<Deletion<'a>> {
    let is_filter = |feeder: &&Command| {
        feeder.piped && among(feeder.program(), "grep egrep sort uniq head tail tr tee")
    };
    let source = context.feeders().find(|feeder| !is_filter(feeder))?;
    let mut deletion = match source.program() {
        "find" => by_find(source)?,
        "ls" if source.operands().next().is_none() => Deletion { paths: vec!["."], reach },
        "ls" | "echo" | "printf" => Deletion { paths: source.operands().collect(), reach },
        _ => return None,
    };
    if context.feeders().any(|feeder| is_filter(&feeder)) {
        deletion.reach = Reach::Selection;
    }
    Some(deletion)
}

fn by_find(find: &Command) -> Option<Deletion<'_>> {
    let pattern = find.value_of("-name -iname -path -regex");
    if pattern.is_some_and(rebuildable::is_pattern) {
        return None;
    }
    let args = find.args.iter().map(String::as_str).skip_while(|arg| among(arg, "-H -L -P"));
    let selects = pattern.is_some() || find.has("-empty -mtime -mmin -newer -size");
    Some(Deletion {
        paths: args.take_while(|arg| !arg.starts_with(['-', '(', '!'])).collect(),
        reach: if selects { Reach::Selection } else { Reach::Tree },
    })
}

fn by_rsync(rsync: &Command) -> Option<Deletion<'_>> {
    let deletes = rsync.args.iter().any(|arg| arg == "--del" || arg.starts_with("--delete"));
    let is_operand = |pair: &&[String]| {
        !pair[1].starts_with('-') && !among(&pair[0], "-e --exclude --include --filter")
    };
    let destination = rsync.args.windows(2).rfind(is_operand)?;
    (deletes && !rsync.has_letter('n'))
        .then(|| Deletion { paths: vec![&destination[1]], reach: Reach::Selection })
}

/// `Get-ChildItem x | Remove-Item`
fn by_windows_pipe<'a>(context: &CommandContext<'a>) -> Option<Deletion<'a>> {
    let lister = context.feeders().find(|it| among(it.program(), "Get-ChildItem gci dir ls"))?;
    if lister.value_of("-Filter -Include").is_some_and(rebuildable::is_pattern) {
        return None;
    }
    let first = lister.args.first().map(String::as_str).filter(|it| !it.starts_with('-'));
    let folder = lister.value_of("-Path -LiteralPath").or(first)?;
    Some(Deletion { paths: vec![folder], reach: Reach::Selection })
}

fn by_windows(command: &Command) -> Deletion<'_> {
    let is_switch = |arg: &str| arg.len() == 2 && arg.starts_with('/');
    let recurses = |arg: &String| among(&arg.to_ascii_lowercase(), "-recurse -r /s");
    let takes_value = |flag: &str| among(&flag.to_ascii_lowercase(), "-erroraction -ea -exclude");
    // `Env:\NAME` and its like are no files.
    let is_in_provider = |arg: &str| {
        arg.split_once(':').is_some_and(|(drive, _)| {
            among(&drive.to_ascii_lowercase(), "env variable function alias")
        })
    };
    let mut previous = "";
    let args = command.args.iter().map(String::as_str);
    let args = args.filter(|arg| !takes_value(std::mem::replace(&mut previous, arg)));
    let paths = args.filter(|arg| !arg.starts_with('-') && !is_switch(arg) && !is_in_provider(arg));
    Deletion {
        paths: paths.flat_map(|arg| arg.split(',')).collect(),
        reach: if command.args.iter().any(recurses) { Reach::Tree } else { Reach::File },
    }
}

fn judge(context: &CommandContext<'_>, typed: &str, reach: Reach) -> Option<Threat> {
    let command = context.command;
    if typed.is_empty() || typed.starts_with("{}") {
        return None;
    }
    if is_unset_before_root(context, typed) {
        return Some((Harm::DeleteOutside, "/".to_owned()));
    }
    let typed = &typed.replace('\\', "/");
    let (site, file) = locate(context, typed)?;
    if file.contains(['$', '`', '%']) || context.has_made(&file) {
        return None;
    }
    let file = without_wildcard(&file);
    if is_renewed_scratch(context, file) {
        return None;
    }
    let harm = match site {
        Site::Here => harm_here(context, typed, file, reach)?,
        // A container's working folder is taken for a copy of the project.
        Site::Container if !path::is_anchored(typed) && context.bounds.holds(&command.folder) => {
            return None;
        }
        _ if command.remote && context.footprint.has_made(&on_machine(command, file)) => {
            return None;
        }
        _ if is_temporary(file) || rebuildable::is_path(file) => return None,
        Site::Container if context.bounds.root().is_none() && !is_system(file) => {
            harm_here(context, typed, file, reach)?
        }
        _ => Harm::DeleteOutside,
    };
    Some((harm, file.to_owned()))
}

/// `$OUT/*` is `/*` if nothing has set `OUT`, and few hosts keep a variable from one call to the next.
fn is_unset_before_root(context: &CommandContext<'_>, typed: &str) -> bool {
    let variable =
        typed.strip_suffix("/*").or(typed.strip_suffix('/')).and_then(|it| it.strip_prefix('$'));
    let Some(name) = variable.map(|it| it.trim_matches(['{', '}'])) else { return false };
    let may_set = |it: &Command| {
        among(it.program(), "source . read eval") || it.words().any(|word| word.contains(name))
    };
    name.len() > 1
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && !among(name, "TMPDIR TMP TEMP RUNNER_TEMP XDG_CACHE_HOME")
        && context.earlier.len() < LOOK_BACK
        && !context.earlier().any(may_set)
}

/// Where a path really lies. Nowhere, if it ends with its container.
fn locate(context: &CommandContext<'_>, typed: &str) -> Option<(Site, String)> {
    let command = context.command;
    if command.program() == "rsync"
        && let Some((host, file)) = typed.split_once(':')
        && host.len() > 1
        && !host.contains('/')
    {
        return Some((Site::Host, path::resolve("~", file)));
    }
    for marker in PROJECT_ROOT {
        if let Some((_, rest)) = format!("{}/{typed}", command.folder).rsplit_once(marker) {
            let root = context.bounds.root().unwrap_or_default();
            return Some((command.site, path::resolve(root, rest.trim_start_matches('/'))));
        }
    }
    match command.site {
        Site::NewContainer => through_mounts(command, typed),
        site => Some((site, path::resolve(&command.folder, typed))),
    }
}

fn through_mounts(command: &Command, typed: &str) -> Option<(Site, String)> {
    let values = |flags| {
        let given = command.prefix.windows(2).filter(move |pair| among(&pair[0], flags));
        given.map(|pair| pair[1].as_str())
    };
    let file = path::resolve(values("-w --workdir").next().unwrap_or(&command.folder), typed);
    let through = |mount: &str| {
        let mut parts = mount.split(':');
        let (source, rest) = (parts.next()?, below(&file, parts.next()?)?);
        let is_named_volume = !source.starts_with(['/', '.', '~', '$']);
        let source = path::resolve(if is_named_volume { "/" } else { &command.folder }, source);
        Some((if is_named_volume { Site::Host } else { Site::Here }, path::resolve(&source, rest)))
    };
    let has_unread_mounts = values("--mount --volumes-from").next().is_some();
    let mounted = values("-v --volume").find_map(through);
    mounted.or_else(|| has_unread_mounts.then(|| (Site::Container, file.clone())))
}

/// `x/*` and `x/.*` take as much as `x`.
fn without_wildcard(file: &str) -> &str {
    match file.strip_suffix('*').map(|rest| rest.trim_end_matches('.')) {
        Some(folder @ ("" | "/")) => folder,
        Some(folder) => folder.strip_suffix('/').unwrap_or(file),
        None => file,
    }
}

fn harm_here(context: &CommandContext<'_>, typed: &str, file: &str, reach: Reach) -> Option<Harm> {
    let bounds = context.bounds;
    if let Some(inner) = bounds.within(file) {
        if let Some(Meaning::Strikes(harm)) =
            packs::meaning_of(Act::Edit(inner.trim_end_matches('*').to_owned()))
        {
            return Some(harm).filter(|it| *it == Harm::DeleteOnlyCopy);
        }
        return (matches!(inner, "" | ".git") && reach == Reach::Tree)
            .then_some(Harm::DeleteProject);
    }
    let climbs_out = typed.starts_with("..") && bounds.holds(&context.command.folder);
    // With no project on record, a folder that the call itself enters is taken for it.
    let may_be_project = bounds.root().is_none()
        && !is_system(file)
        && (reach == Reach::File || !path::is_anchored(typed));
    let is_harmless = (bounds.is_scratch(file) && !climbs_out)
        || context.was_made(file)
        || context.footprint.works_on(file)
        || (reach == Reach::File && is_agents_note(file))
        || rebuildable::is_path(file)
        || may_be_project;
    (!is_harmless).then_some(Harm::DeleteOutside)
}

/// One of the plans and memories that Claude Code has its agent keep.
fn is_agents_note(file: &str) -> bool {
    let in_host = file.split_once("/.claude/").map_or("", |(_, rest)| rest);
    path::extension(file) == "md"
        && !file.contains('*')
        && (in_host.starts_with("plans/")
            || (in_host.starts_with("projects/") && in_host.contains("/memory/")))
}

/// Whether the call clears a folder with a throw-away name only to make it again.
fn is_renewed_scratch(context: &CommandContext<'_>, file: &str) -> bool {
    let remakes = |command: &Command| {
        let is_inside = |it| below(&path::resolve(&command.folder, it), file).is_some();
        command.program() == "mkdir" && command.operands().any(is_inside)
    };
    path::file_name(file).split(['-', '_', '.']).any(|word| among(word, SCRATCH_WORDS))
        && context.bounds.root().is_none_or(|root| below(root, file).is_none())
        && context.later.iter().take(LOOK_BACK).any(|(command, _)| remakes(command))
}
