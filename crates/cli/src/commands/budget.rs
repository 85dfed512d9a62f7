//! `sakshi budget`: today's interruptions as a tree, and the sources that may not interrupt.

use anyhow::{Context, ensure};
use jiff::{Span, Zoned};
use sakshi_app::budget::{ExcludeSource, RetractExclusion, ShowBudget, SourceState};
use sakshi_asks::{Budget, BudgetLevel, ScopeBudget};
use unicode_width::UnicodeWidthStr;

use super::inbox::words;
use crate::operations::call;
use crate::policy_files;
use crate::terminal::{self, ALERT, BOLD, DIM, cell, clean, paint, wrap};
use crate::tips;

const GAUGE: u64 = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    change: Option<Change>,
    /// Print one line of JSON
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Keep a source's questions from interrupting you; they wait in the inbox
    Exclude {
        /// The name given to `ask --source`; the supervisor's own is `sakshi`
        source: String,
        /// For how long, such as 90m or 3d
        #[arg(long = "for", value_name = "TIME", default_value = "1d", value_parser = span)]
        span: Span,
        /// For good: this cannot be retracted
        #[arg(long, conflicts_with = "span")]
        permanent: bool,
        /// From the team's budget, for everyone
        #[arg(long)]
        team: bool,
    },
    /// Let an excluded source interrupt again
    Retract {
        /// The name that was excluded
        source: String,
        /// In the team's budget, for everyone
        #[arg(long)]
        team: bool,
    },
}

fn span(text: &str) -> Result<Span, &'static str> {
    text.parse().map_err(|_| "give a number with its unit, such as 90m, 3h or 2d")
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    policy_files::warn_of_faults();
    if let Some(change) = &args.change {
        let (changed, told) = make(change)?;
        return if args.json {
            terminal::print_json([changed])
        } else {
            terminal::print_wrapped([told])
        };
    }
    let budget = call(ShowBudget)?;
    if args.json {
        return terminal::print_json([&budget]);
    }
    terminal::print(draw(&budget))?;
    terminal::print_wrapped([tips::how_to_change_budget()])
}

fn make(change: &Change) -> anyhow::Result<(SourceState, String)> {
    match change {
        Change::Exclude { source, span, permanent, team } => {
            ensure!(span.is_positive(), "--for: {span:#} is no time to come");
            let end = Zoned::now().checked_add(span).context("--for")?.timestamp();
            let until = (!permanent).then_some(end);
            let state = call(ExcludeSource { source: source.clone(), until, team: *team })?;
            if state.is_unknown {
                terminal::note(&format!(
                    "no question has come from `{source}` so far; `sakshi inbox ID` names a question's source"
                ));
            }
            let time = if *permanent { "good".to_owned() } else { format!("{span:#}") };
            Ok((state, format!("Excluded `{source}` for {time}. Its asks wait in the inbox.")))
        }
        Change::Retract { source, team } => {
            let state = call(RetractExclusion { source: source.clone(), team: *team })?;
            Ok((state, format!("`{source}` may interrupt again.")))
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
        paint(DIM, format!("{:room$}  {:19} needs", "", "interruptions")),
    ];
    for (name, ScopeBudget { spent, ceiling, bar, .. }) in names.iter().zip(&budget.scopes) {
        let filled = (spent * GAUGE).div_ceil(u64::from(*ceiling).max(1)).min(GAUGE) as usize;
        let gauge = "█".repeat(filled) + &paint(DIM, "░".repeat(GAUGE as usize - filled));
        let count = format!("{spent} of {ceiling}");
        lines.push(format!("{}  {gauge} {count:8} {:.2}", cell(name, room), bar.get()));
    }
    lines.push(String::new());
    let cap = budget.hard_cap.map(|cap| format!(" Nothing passes the hard cap of {cap}."));
    let rule = format!(
        "The next question interrupts you if its score, the mean of its stakes and the asker's doubt, reaches what each of its rows needs, or if its stakes are {} or more.",
        budget.high_stakes
    );
    lines.extend(wrap(&(rule + &cap.unwrap_or_default()), width));
    let quiet =
        |end| paint(ALERT, format!("These are quiet hours; they end {}.", words::until(end)));
    lines.extend(budget.quiet_until.map(quiet));
    for exclusion in &budget.exclusions {
        let end = exclusion.until.map(|end| format!("; that ends {}", words::until(end)));
        let end = end.unwrap_or_else(|| " for good".to_owned());
        lines.extend(wrap(&format!("The source `{}` is excluded{end}.", exclusion.source), width));
    }
    if let Some(team) = &budget.team {
        let fetched = team.fetched.map(terminal::ago).unwrap_or_default();
        lines.insert(0, paint(DIM, "This machine, for projects that are not shared"));
        lines.extend([String::new(), paint(DIM, format!("The team, as of {fetched}"))]);
        lines.extend(draw(team));
    }
    lines.extend(words::waiting(budget.waiting).map(|it| format!("{it}: `sakshi inbox`.")));
    lines
}

/// A scope's name behind the lines that tie it to its parent.
fn name(scopes: &[ScopeBudget], place: usize) -> String {
    let ScopeBudget { level, name, .. } = &scopes[place];
    let continues = |at: BudgetLevel| {
        scopes[place + 1..].iter().find(|it| it.level <= at).is_some_and(|it| it.level == at)
    };
    let levels = [BudgetLevel::Project, BudgetLevel::Run, BudgetLevel::Subagent].into_iter();
    let twig = |at: BudgetLevel| match (at == *level, continues(at)) {
        (true, true) => "├─ ",
        (true, false) => "└─ ",
        (false, true) => "│  ",
        (false, false) => "   ",
    };
    let twigs: String = levels.filter(|at| at <= level).map(twig).collect();
    match level {
        BudgetLevel::Root => "all projects".to_owned(),
        BudgetLevel::Project => twigs + &words::place(name, ""),
        BudgetLevel::Run => format!("{twigs}run {name}"),
        BudgetLevel::Subagent => format!("{twigs}subagent {name}"),
    }
}
