//! The user's model CLI, as the ceremony's converter.

use std::process::Command;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;
use sakshi_app::ceremony::ConverterFailure;
use sakshi_live::process;

const MOST_OUTPUT: usize = 4 << 20;

#[derive(clap::Args)]
pub(super) struct Flags {
    /// A shell command that reads a prompt on stdin and prints a model's reply, such as 'claude -p'
    #[arg(long, value_name = "COMMAND", value_parser = NonEmptyStringValueParser::new())]
    pub(super) with: Option<String>,
    /// How many converters run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=64))]
    pub(super) jobs: u16,
    /// The most memories in one prompt
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    pub(super) batch: u16,
    /// How long one prompt may take
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Flags {
    pub(super) fn ask(&self, prompt: String) -> Result<String, ConverterFailure> {
        let command = shell(self.with.as_deref().unwrap_or_default());
        let timeout = Duration::from_secs(self.timeout.into());
        let reply = process::run(command, prompt.into_bytes(), timeout, MOST_OUTPUT);
        let reply = reply.map_err(|error| ConverterFailure {
            cause: error.to_string(),
            last_words: error.last_words().map(String::from),
        })?;
        let reply = sakshi_text::decode(&reply);
        if let Some(line) = reply.lossy_line() {
            let cause = format!("printed text that is not UTF-8, in line {line}");
            return Err(ConverterFailure { cause, last_words: None });
        }
        Ok(anstream::adapter::strip_str(&reply.text).to_string())
    }
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    command
}
