//! `sakshi report`: what the supervisor did over some days, and what came after.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use sakshi_app::report::GetReport;

use crate::html::HtmlFlag;
use crate::operations::call;
use crate::{places, policy_files, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many days to look back
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// Look back to this local date or time, such as 2026-03-01
    #[arg(long, value_name = "WHEN", conflicts_with = "days", value_parser = past_moment)]
    since: Option<Timestamp>,
    /// Only this folder's project
    #[arg(long)]
    here: bool,
    /// Print one object of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlFlag,
}

fn past_moment(text: &str) -> Result<Timestamp, &'static str> {
    let local = || TimeZone::system().to_timestamp(text.parse::<DateTime>()?);
    match text.parse().or_else(|_| local()) {
        Ok(moment) if moment <= Timestamp::now() => Ok(moment),
        Ok(_) => Err("that is in the future"),
        Err(_) => Err("write a date as 2026-03-01, or a time as 2026-03-01T09:00"),
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(path) = args.html.input() {
        anyhow::bail!("{} does not end in .html", path.display());
    }
    // The period is cut to what the policy retains, so a fault in that is worth a warning.
    policy_files::own_with_warnings();
    let summary = call(GetReport { days: args.days, since: args.since, here: args.here })?;
    if summary.unreadable > 0 {
        let records = terminal::counted(summary.unreadable, "stored record");
        terminal::warning(&format!(
            "{records} could not be read; `sakshi doctor` checks the store"
        ));
    }
    if args.json {
        terminal::print_json([&summary])
    } else if args.html.is_set() {
        args.html.write(&terminal::report::page(&summary, places::shorten).html())
    } else {
        terminal::print(terminal::report::lines(&summary, places::shorten))
    }
}
