//! `sakshi appraise`: contacts in, the mind's state after each out.

mod script;
mod state;
mod tuning_file;
mod view;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use sakshi_appraisal::Tuning;

use self::script::{Record, StepReader, Values};
use self::state::Session;
use crate::input::Input;
use crate::json::Document;
use crate::terminal;

const FORMAT: &str = r#"Each line is a contact:

  {"at_ms":0, "gate":"tongue", "outcome":"adverse", "intensity":0.6, "situation":"shell:make"}

  gate      eye (reading), ear (message), nose (hunch), tongue (check) or body (action)
  outcome   favorable, adverse or neutral
  optional  "note": TEXT, "streak": COUNT, "nature": parikalpita, paratantra or parinispanna

or another step, at its own "at_ms" or at the time of the step before:

  {"stir":"mraksa", "weight":0.5}   raise a factor
  {"shift":"mana", "delta":-0.2}    move a grasping
  {"turn":"krodha"}                 turn a factor, or a grasping such as atma-mana
  {"recall":"shell:make"}           list the seeds that bear on it; with null, the strongest
  {"forget":"shell:make"}           remove a seed

An array of steps, or {"contacts": [...]}, runs on a fresh mind of its own."#;

#[derive(clap::Args)]
#[command(after_help = FORMAT)]
pub(crate) struct Args {
    /// Contacts as JSON lines; standard input if absent or `-`
    file: Option<PathBuf>,
    /// Print each state as one line of JSON
    #[arg(long)]
    json: bool,
    /// The arithmetic to start from
    #[arg(long, value_enum, default_value_t = Profile::Published)]
    profile: Profile,
    /// Override any of the profile's weights, thresholds and half-lives
    #[arg(long, value_name = "FILE.toml")]
    tuning: Option<PathBuf>,
    /// Print the tuning in force, as TOML, and read no contacts
    #[arg(long, conflicts_with = "file")]
    show_tuning: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Profile {
    /// The model as its source computes it
    Published,
    /// With its known weaknesses mended, as the supervisor uses it
    Mended,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut tuning = match args.profile {
        Profile::Published => Tuning::published(),
        Profile::Mended => Tuning::mended(),
    };
    if let Some(path) = &args.tuning {
        tuning = tuning_file::apply(&tuning, path)?;
    }
    let mut out: Box<dyn Write> =
        if args.json { Box::new(terminal::plain_stdout()) } else { Box::new(terminal::stdout()) };
    match (args.show_tuning, args.json) {
        (true, true) => terminal::json_line(&mut out, &tuning)?,
        (true, false) => out.write_all(toml::to_string(&tuning)?.as_bytes())?,
        (false, json) => {
            let (steps, width) = (StepReader::default(), terminal::width());
            let mut player =
                Player { tuning: &tuning, json, width, steps, out: &mut out, shown: 0 };
            player.play_all(Input::open(args.file.as_deref())?)?;
        }
    }
    out.flush()?;
    Ok(())
}

/// Feeds steps to minds and prints what comes of each.
struct Player<'a, W> {
    tuning: &'a Tuning,
    json: bool,
    width: usize,
    steps: StepReader,
    out: W,
    shown: u64,
}

impl<W: Write> Player<'_, W> {
    fn play_all(&mut self, input: Input) -> anyhow::Result<()> {
        let mut values = Values::new(&input.name, input.reader);
        let mut running = None;
        while let Some(document) = values.next_value()? {
            match Record::of(&document)? {
                Record::Step => self.play(&document, document.text, &mut running)?,
                Record::Scenario { name, steps } => {
                    if !self.json {
                        self.show(&[view::heading(name.as_deref(), self.width)])?;
                    }
                    let mut fresh = None;
                    for step in steps {
                        self.play(&document, step.get(), &mut fresh)?;
                    }
                }
            }
            // Another program may be waiting for this state before it sends the next contact.
            self.out.flush()?;
        }
        if self.shown == 0 {
            terminal::warning(&format!("{} holds no contacts", input.name));
        }
        Ok(())
    }

    fn play(
        &mut self,
        document: &Document<'_>,
        part: &str,
        session: &mut Option<Session>,
    ) -> anyhow::Result<()> {
        let (at_ms, step) = self.steps.read(document, part)?;
        let session = match (session, at_ms) {
            (Some(session), _) => session,
            (unstarted, Some(at_ms)) => unstarted.insert(Session::new(at_ms)),
            (None, None) => bail!("{}: the first step needs `at_ms`", document.place(part)),
        };
        let state =
            session.take(self.tuning, at_ms, &step).with_context(|| document.place(part))?;
        if self.json {
            self.shown += 1;
            return Ok(terminal::json_line(&mut self.out, &state)?);
        }
        self.show(&view::state(self.tuning, &state, self.width))
    }

    fn show(&mut self, lines: &[String]) -> anyhow::Result<()> {
        let gap = if self.shown == 0 { "" } else { "\n" };
        self.shown += 1;
        Ok(writeln!(self.out, "{gap}{}", lines.join("\n"))?)
    }
}
