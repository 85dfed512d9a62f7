//! `sakshi budget`: today's interruptions as a tree, and the sources that may not interrupt.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use jiff::{Span, Timestamp, Zoned};
use sakshi_store::asks::{Branch, Budget, Level};
use unicode_width::UnicodeWidthStr;

use super::inbox::words;
use crate::policy_files::PolicyFlags;
use crate::terminal::{self, ALERT, BOLD, DIM, cell, clean, paint, wrap};
use crate::{places, storage};

const GAUGE: u64 = 10;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Args {
    #[command(subcommand)]
    change: Option<Change>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Defer every ask from a source, whatever its stakes
    Exclude {
        /// The --source of its asks; the loop's own is `sakshi`
        source: String,
        /// For how long, such as 90m or 3d
        #[arg(long = "for", value_name = "TIME", default_value = "1d")]
        span: Span,
        /// For good: this cannot be retracted
        #[arg(long, conflicts_with = "span")]
        permanent: bool,
    },
    /// Let an excluded source interrupt again
    Retract {
        /// The source
        source: String,
    },
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let policy = PolicyFlags::default().load()?.into_policy();
    let now = Timestamp::now();
    if let Some(change) = &args.change {
        let told = make(change, now)?;
        // Opening the store moves on what the change has freed.
        storage::open()?;
        terminal::print(&wrap(&told, terminal::width()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let project = places::project();
    let budget = match storage::open_existing()? {
        Some(store) => store.budget(Some(&project), &policy, now)?,
        None => Budget::unspent(Some(&project), &policy, now),
    };
    if args.json {
        terminal::print_json([&budget])?;
    } else {
        terminal::print(&draw(&budget))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn make(change: &Change, now: Timestamp) -> anyhow::Result<String> {
    match change {
        Change::Exclude { source, span, permanent } => {
            ensure!(span.is_positive(), "--for: {span:#} is no time to come");
            let end = Zoned::now().checked_add(span).context("--for")?.timestamp();
            storage::open()?.write(|it| it.exclude(source, (!permanent).then_some(end)))?;
            let time = if *permanent { "good".to_owned() } else { format!("{span:#}") };
            Ok(format!("Excluded `{source}` for {time}. Its asks wait in the inbox."))
        }
        Change::Retract { source } => {
            storage::open()?.write(|writer| writer.retract(source, now))?;
            Ok(format!("`{source}` may interrupt again."))
        }
    }
}

fn draw(budget: &Budget) -> Vec<String> {
    let width = terminal::width();
    let names: Vec<_> = (0..budget.scopes.len()).map(|it| name(&budget.scopes, it)).collect();
    let room = names.iter().map(|name| name.width()).max().unwrap_or(0).min(width - 28);
    let day = format!("{} in {}", budget.day, clean(&budget.time_zone));
    let mut lines = vec![
        format!("{}, renewed {}", paint(BOLD, day), words::until(budget.renews)),
        String::new(),
        paint(DIM, format!("{:room$}  {:19} bar", "", "interruptions")),
    ];
    for (name, Branch { spent, ceiling, bar, .. }) in names.iter().zip(&budget.scopes) {
        let filled = (spent * GAUGE).div_ceil(u64::from(*ceiling).max(1)).min(GAUGE) as usize;
        let gauge = "█".repeat(filled) + &paint(DIM, "░".repeat(GAUGE as usize - filled));
        let count = format!("{spent} of {ceiling}");
        lines.push(format!("{}  {gauge} {count:8} {:.2}", cell(name, room), bar.get()));
    }
    lines.push(String::new());
    let cap = budget.hard_cap.map(|cap| format!(" Nothing passes the hard cap of {cap}."));
    let rule = format!("Stakes from {} on pass any bar.", budget.high_stakes);
    lines.extend(wrap(&(rule + &cap.unwrap_or_default()), width));
    let quiet =
        |end| paint(ALERT, format!("These are quiet hours; they end {}.", words::until(end)));
    lines.extend(budget.quiet_until.map(quiet));
    for exclusion in &budget.exclusions {
        let end = exclusion.until.map(|end| format!("; that ends {}", words::until(end)));
        let end = end.unwrap_or_else(|| " for good".to_owned());
        lines.extend(wrap(&format!("The source `{}` is excluded{end}.", exclusion.source), width));
    }
    lines.extend(words::waiting(budget.waiting).map(|it| format!("{it}: `sakshi inbox`.")));
    lines
}

/// A scope's name behind the lines that tie it to its parent.
fn name(scopes: &[Branch], place: usize) -> String {
    let Branch { level, name, .. } = &scopes[place];
    let continues = |at: Level| {
        scopes[place + 1..].iter().find(|it| it.level <= at).is_some_and(|it| it.level == at)
    };
    let levels = [Level::Project, Level::Run, Level::Subagent].into_iter();
    let twig = |at: Level| match (at == *level, continues(at)) {
        (true, true) => "├─ ",
        (true, false) => "└─ ",
        (false, true) => "│  ",
        (false, false) => "   ",
    };
    let twigs: String = levels.filter(|at| at <= level).map(twig).collect();
    match level {
        Level::Root => "all projects".to_owned(),
        Level::Project => twigs + &words::place(name, ""),
        Level::Run => format!("{twigs}run {name}"),
        Level::Subagent => format!("{twigs}subagent {name}"),
    }
}
