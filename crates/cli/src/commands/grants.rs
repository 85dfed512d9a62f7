//! `sakshi grants`: the answers that still hold.

use sakshi_app::asks::{ListGrants, RevokeGrant};
use sakshi_asks::{Effect, Grant};

use super::inbox::words;
use crate::operations::call;
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, ago, clean, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    change: Option<Change>,
    /// Print a line of JSON for each grant
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Take an answer back, so that its question is asked again
    Revoke {
        /// The grant, or a question whose answer still holds; the start of its id is enough
        id: String,
    },
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (grants, closing) = match &args.change {
        Some(Change::Revoke { id }) => {
            (vec![call(RevokeGrant { id: id.clone() })?], "Revoked. You will be asked again.")
        }
        None => match call(ListGrants)? {
            none if none.is_empty() => {
                (none, "No answer holds. Answer `always` or `never`, or add --keep, to keep one.")
            }
            grants => (grants, "`sakshi grants revoke ID` takes one back."),
        },
    };
    if args.json {
        terminal::print_json(&grants)
    } else {
        terminal::print(grants.iter().flat_map(draw).chain([closing.to_owned()]))
    }
}

fn draw(grant: &Grant) -> [String; 2] {
    let command = grant.command.as_ref().unwrap_or(&grant.question);
    let (effect, what) = match grant.effect {
        Effect::Always => (paint(GOOD, "always"), command.clone()),
        Effect::Never => (paint(BAD, "never "), command.clone()),
        Effect::Once => (paint(GOOD, "once  "), command.clone()),
        Effect::Refused => (paint(BAD, "refuse"), command.clone()),
        _ => ("answer".to_owned(), format!("{} → {}", grant.question, grant.answer)),
    };
    let place = clean(&words::reach(&grant.project, &grant.folder, &grant.checkouts));
    let lapse = grant.until.map(|at| format!(" · lapses {}", words::until(at))).unwrap_or_default();
    [
        format!("{}  {effect}  {}", paint(BOLD, &grant.id), words::one_line(&what)),
        paint(DIM, format!("{:17}in {place} · {}{lapse}", "", ago(grant.at))),
    ]
}
