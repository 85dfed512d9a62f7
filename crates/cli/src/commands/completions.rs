//! `sakshi completions`: a script with which a shell completes commands and flags.

use clap_complete::Shell;

use crate::{manual, terminal};

const EXAMPLES: &str = "Load it from the shell's start-up file, so that it follows upgrades:
  bash        eval \"$(sakshi completions bash)\"
  zsh         source <(sakshi completions zsh)     # after compinit
  fish        sakshi completions fish | source
  powershell  sakshi completions powershell | Out-String | Invoke-Expression";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    // The generator panics if it cannot write, so it is not given the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut manual::tree(), "sakshi", &mut script);
    terminal::print_raw(&script)
}
