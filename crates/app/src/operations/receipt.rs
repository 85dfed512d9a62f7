//! A run's receipt: what it changed, which checks ran since, and what remains unproven.

use std::path::PathBuf;

use sakshi_checks::Outcome;
use sakshi_model::event::tree::name_files;
use sakshi_model::{CheckLine, Receipt, RunOutcome};
use sakshi_policy::Policy;
use sakshi_review::{Detail, Problem, Review, ReviewOptions, Sources};
use sakshi_store::RunSummary;
use serde::Serialize;
use serde_json::{Value, json};

use super::runs::session;
use super::tree::current_receipt;
use crate::{Access, CallingRun, Context, Effect, Error, Operation, Result};

pub enum GetReceipt<'a> {
    /// Of the project's latest run, or for an agent of its own.
    Current,
    /// Of the stored run whose name starts so.
    Named(&'a str),
    /// Of the one session in a transcript, judged by this policy. `-` is standard input.
    Transcript(PathBuf, &'a Policy),
}

pub struct RunReceipt {
    /// A transcript has none, and nor has an agent of which nothing is on record.
    pub run: Option<RunSummary>,
    /// For an agent, how its run was found.
    pub caller: Option<CallingRun>,
    pub judged: JudgedReceipt,
}

impl Operation for GetReceipt<'_> {
    const NAME: &'static str = "receipt";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = RunReceipt;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let name = match self {
            Self::Transcript(path, policy) => return of_transcript(cx, path, policy),
            Self::Named(name) => Some(name),
            Self::Current => None,
        };
        let store = cx.existing_store()?;
        let store = store.as_ref();
        let (run, caller) = match name {
            Some(name) => (session(store, name)?.into_iter().next(), None),
            None if cx.caller.is_mcp() => {
                let caller = cx.calling_run(store)?;
                (caller.run.clone(), Some(caller))
            }
            None => {
                let latest = store.map(|it| it.runs(Some(&cx.project), 1)).transpose()?;
                let none = "there is no run in this project; name a run or a transcript";
                let latest =
                    latest.and_then(|mut it| it.pop()).ok_or(Error::NotFound(none.into()))?;
                (session(store, &latest.run)?.into_iter().next(), None)
            }
        };
        let judged = match store.zip(run.as_ref()) {
            Some((store, run)) => JudgedReceipt::new(current_receipt(cx, store, run)?, run.steps),
            None => JudgedReceipt::new(Receipt::default(), 0),
        };
        Ok(RunReceipt { run, caller, judged })
    }
}

fn of_transcript(cx: &Context<'_>, path: PathBuf, policy: &Policy) -> Result<RunReceipt> {
    let options = ReviewOptions {
        policy,
        rules: None,
        detail: Detail::Findings,
        learn: false,
        progress: &|_| {},
    };
    let mut review = Review::of(&Sources::find(&[path], Vec::new())?, options);
    for problem in &review.problems {
        match problem {
            Problem::BadPart(warning) => cx.warn(warning),
            Problem::Unreadable(failure) | Problem::Skipped(failure) => {
                return Err(Error::Invalid(failure.to_string()));
            }
            Problem::OtherFile(_) => {}
        }
    }
    review.remove_duplicates();
    if review.runs.is_empty() {
        return Err(Error::NotFound("found no transcript".into()));
    }
    let steps = review.runs.iter().map(|run| run.steps).sum();
    let mut receipts = review.runs.into_iter().filter_map(|run| run.receipt);
    let receipt = receipts.next().unwrap_or_default();
    if receipts.next().is_some() {
        let cause = "the file holds several runs; `sakshi review --json` gives the receipt of each";
        return Err(Error::Invalid(cause.into()));
    }
    Ok(RunReceipt { run: None, caller: None, judged: JudgedReceipt::new(receipt, steps) })
}

/// A receipt with its outcome, and the one wording that every front end lays out.
#[derive(Serialize)]
pub struct JudgedReceipt {
    outcome: RunOutcome,
    /// Whether the run has shown all that it should.
    pub shown: bool,
    #[serde(flatten)]
    receipt: Receipt,
    /// What is not committed or not pushed, as sentences.
    #[serde(skip)]
    to_ship: Vec<String>,
}

#[derive(Serialize)]
pub struct Section<'a> {
    /// Such as "Changed".
    pub title: &'static str,
    #[serde(flatten)]
    pub body: Body<'a>,
}

/// What a section holds. No list is empty.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Body<'a> {
    Files(&'a [String]),
    /// The latest result of each check.
    Checks(Vec<WordedCheck<'a>>),
    /// How checks were weakened.
    #[serde(rename = "warnings")]
    Weakenings(&'a [String]),
    /// What remains to be shown.
    #[serde(rename = "warnings")]
    Gaps(&'a [String]),
    /// The commit that is checked out.
    Commit(&'a str),
    /// A word in place of an empty list.
    Nothing(&'static str),
    /// Why nothing remains to be shown.
    #[serde(rename = "nothing")]
    AllClear(&'static str),
}

#[derive(Serialize)]
pub struct WordedCheck<'a> {
    #[serde(skip)]
    pub check: &'a CheckLine,
    command: &'a str,
    failing: &'a [String],
    /// Such as "40 passed, before the last change".
    pub result: String,
    pub tone: Tone,
}

/// How a check's result bears on the work.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// It passed on the code as it is.
    Good,
    /// It passed on earlier code.
    Stale,
    Bad,
    /// It showed nothing.
    Unknown,
}

impl JudgedReceipt {
    /// Judges the receipt of a run of so many steps.
    pub fn new(mut receipt: Receipt, steps: u64) -> Self {
        let outcome = receipt.outcome(steps);
        if steps == 0 && receipt.unshown.is_empty() {
            receipt.unshown.push("The run has no steps, so nothing was checked.".to_owned());
        }
        let files = name_files(receipt.uncommitted.iter().map(String::as_str), 0);
        let uncommitted = (!files.is_empty()).then(|| format!("Not committed: {files}."));
        let unpushed = receipt.unpushed.map(|count| match count {
            1 => "One commit is not pushed.".to_owned(),
            _ => format!("{count} commits are not pushed."),
        });
        let to_ship = uncommitted.into_iter().chain(unpushed).collect();
        Self { outcome, shown: outcome.is_shown(), receipt, to_ship }
    }

    pub fn sections(&self) -> Vec<Section<'_>> {
        let Receipt { changed, checks, weakened, unshown, not_run, lost, .. } = &self.receipt;
        let listed =
            |title, all| Some((title, Body::Files(all))).filter(|_| !<[String]>::is_empty(all));
        let files =
            if changed.is_empty() { Body::Nothing("nothing") } else { Body::Files(changed) };
        let checks = match checks.is_empty() {
            true => Body::Nothing("none"),
            false => {
                Body::Checks(checks.iter().map(|it| WordedCheck::of(it, &self.receipt)).collect())
            }
        };
        let weakened = (!weakened.is_empty()).then_some(("Weakened", Body::Weakenings(weakened)));
        let unproven = match unshown.is_empty() {
            true => Body::AllClear(self.receipt.all_clear()),
            false => Body::Gaps(unshown),
        };
        let commit = self.receipt.commit.as_deref().map(|it| ("Commit", Body::Commit(short(it))));
        let parts = commit
            .into_iter()
            .chain([("Changed", files)])
            .chain(listed("Lost", lost))
            .chain([("Checks", checks)])
            .chain(weakened)
            .chain(listed("Not run", not_run))
            .chain((!self.to_ship.is_empty()).then_some(("To ship", Body::Gaps(&self.to_ship))));
        parts.chain([("Unproven", unproven)]).map(|(title, body)| Section { title, body }).collect()
    }

    /// The JSON that the page draws.
    pub fn for_page(&self) -> Value {
        let mut page = json!(self);
        page["sections"] = json!(self.sections());
        // The route has promised these two.
        page["results"] = Value::from_iter(self.receipt.checks.iter().map(CheckLine::result));
        page["all_clear"] = json!(self.receipt.all_clear());
        page
    }
}

impl<'a> WordedCheck<'a> {
    fn of(check: &'a CheckLine, receipt: &Receipt) -> Self {
        let tone = match check.outcome {
            Outcome::Pass if check.after_last_change => Tone::Good,
            Outcome::Pass => Tone::Stale,
            Outcome::Fail => Tone::Bad,
            Outcome::Missing | Outcome::Unknown => Tone::Unknown,
        };
        let when = if check.after_last_change { "" } else { ", before the last change" };
        let CheckLine { command, failing, commit, .. } = check;
        let other_commit =
            commit.as_ref().filter(|_| !check.after_last_change && *commit != receipt.commit);
        let place = other_commit.map(|it| format!(" at {}", short(it))).unwrap_or_default();
        Self { check, command, failing, result: check.result() + &place + when, tone }
    }
}

fn short(commit: &str) -> &str {
    sakshi_text::head(commit, 12)
}
