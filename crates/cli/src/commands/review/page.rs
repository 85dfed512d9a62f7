//! The runs as a web page.

use sakshi_supervisor::redact;
use sakshi_web::Replayed;

use super::account::Account;
use crate::places;

pub(super) fn of(mut accounts: Vec<Account>) -> serde_json::Result<String> {
    accounts.sort_by_key(super::ranking::rank);
    sakshi_web::review_page(&accounts.into_iter().filter_map(replayed).collect::<Vec<_>>())
}

fn replayed(account: Account) -> Option<Replayed> {
    let safe = |name: Option<String>| name.map(|name| redact(&name).into_owned());
    let file = match account.file.as_str() {
        "-" => "Standard input".to_owned(),
        path => places::shorten(path.as_ref()),
    };
    let mut run = Replayed::new(file, account.timeline?);
    (run.run, run.agent) = (safe(account.run), safe(account.agent));
    (run.host, run.goal) = (Some(account.format.name().to_owned()), account.request);
    (run.steps, run.failures, run.messages) = (account.steps, account.failures, account.messages);
    (run.started, run.updated) = (account.started, account.ended);
    (run.notices, run.stuck_at, run.receipt) = (account.notices, account.stuck_at, account.receipt);
    Some(run)
}
