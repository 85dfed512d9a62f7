//! Runs someone else's program within a time and a size, and leaves none of its processes behind.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(5);
/// How long output is awaited from a process that has left the group and holds the pipe.
const GRACE: Duration = Duration::from_secs(2);
const KEPT_OF_STDERR: usize = 2048;

/// Why a program gave no answer. Its `Display` quotes nothing that the program was given or said.
#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("could not be started: {0}")]
    NotStarted(io::Error),
    #[error("did not finish in {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("printed more than {} KB", .0 >> 10)]
    Flooded(usize),
    #[error("{}", ending(*.status))]
    Failed { status: ExitStatus, last_words: String },
}

fn ending(status: ExitStatus) -> String {
    status.code().map_or("was ended by a signal".to_owned(), |code| format!("exited with {code}"))
}

impl ProcessError {
    /// The last line of its standard error, or else of its output.
    pub fn last_words(&self) -> Option<&str> {
        match self {
            Self::Failed { last_words, .. } if !last_words.is_empty() => Some(last_words),
            _ => None,
        }
    }
}

/// Gives `input` to the program and returns its output. It runs with `SAKSHI_OFF`, so that an
/// agent that it may start is not supervised, teaches nothing and posts no notifications.
pub fn run(
    mut command: Command,
    input: Vec<u8>,
    timeout: Duration,
    most_output: usize,
) -> Result<Vec<u8>, ProcessError> {
    command.env("SAKSHI_OFF", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let mut group = ProcessGroup::start(&mut command).map_err(ProcessError::NotStarted)?;
    if let Some(mut stdin) = group.child.stdin.take() {
        // A program need not read all that it is given.
        thread::spawn(move || stdin.write_all(&input).ok());
    }
    let chunks = listen(&mut group.child);
    let (mut running, mut status, mut limit) = (Some(group), None, timeout);
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    while started.elapsed() < limit {
        match chunks.recv_timeout(POLL) {
            Ok(Chunk::Output(bytes)) if output.len() + bytes.len() > most_output => {
                return Err(ProcessError::Flooded(most_output));
            }
            Ok(Chunk::Output(bytes)) => output.extend(bytes),
            Ok(Chunk::Errors(bytes)) => {
                errors.extend(bytes);
                errors.drain(..errors.len().saturating_sub(KEPT_OF_STDERR));
            }
            Err(RecvTimeoutError::Disconnected) if status.is_some() => break,
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(Ok(Some(ended))) = running.as_mut().map(|group| group.child.try_wait()) {
            // What it has left running would hold the pipes open.
            drop(running.take());
            (status, limit) = (Some(ended), started.elapsed() + GRACE);
        }
    }
    match status.ok_or(ProcessError::TimedOut(timeout))? {
        status if status.success() => Ok(output),
        status => {
            let last_words = last_line(&errors).or_else(|| last_line(&output)).unwrap_or_default();
            Err(ProcessError::Failed { status, last_words })
        }
    }
}

fn last_line(bytes: &[u8]) -> Option<String> {
    let text = sakshi_text::decode(bytes).text;
    let line = text.lines().map(str::trim).rfind(|line| !line.is_empty())?;
    Some(sakshi_text::excerpt(&sakshi_secrets::redact(line), 200))
}

enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

fn listen(child: &mut Child) -> Receiver<Chunk> {
    let (sender, chunks) = mpsc::sync_channel(16);
    let forward = |mut pipe: Box<dyn Read + Send>, label: fn(Vec<u8>) -> Chunk| {
        let sender = sender.clone();
        thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut buffer)
                && sender.send(label(buffer[..length].to_vec())).is_ok()
            {}
        });
    };
    child.stdout.take().into_iter().for_each(|pipe| forward(Box::new(pipe), Chunk::Output));
    child.stderr.take().into_iter().for_each(|pipe| forward(Box::new(pipe), Chunk::Errors));
    chunks
}

/// A program and all that it starts. Dropping it ends them.
struct ProcessGroup {
    child: Child,
    /// Leads the process group, and kills it once its input closes. So the group ends with this
    /// process however that ends, which no signal handler could promise.
    #[cfg(unix)]
    reaper: Child,
}

impl ProcessGroup {
    #[cfg(unix)]
    fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        const WATCH: &str = "trap '' HUP INT TERM TTIN TTOU; echo; read -r _; kill -s KILL 0";
        let mut reaper = Command::new("/bin/sh");
        reaper.args(["-c", WATCH]).process_group(0);
        let mut reaper =
            reaper.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let is_ready = reaper.stdout.take().map_or(Ok(()), |mut pipe| pipe.read_exact(&mut [0]));
        match is_ready.and_then(|()| command.process_group(reaper.id().cast_signed()).spawn()) {
            Ok(child) => Ok(Self { child, reaper }),
            Err(error) => reaper.wait().and(Err(error)),
        }
    }

    #[cfg(not(unix))]
    fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes its input.
        #[cfg(unix)]
        self.reaper.wait().ok();
        #[cfg(windows)]
        if matches!(self.child.try_wait(), Ok(None)) {
            let id = self.child.id().to_string();
            Command::new("taskkill").args(["/F", "/T", "/PID", &id]).output().ok();
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Starts a program in the background, and does not wait for it.
///
/// A host waits until the last holder of its pipes has gone, and may kill the hook's process group.
pub(crate) fn detach<'a>(
    program: PathBuf,
    arguments: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    let mut command = Command::new(program);
    command.args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    {
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    #[cfg(windows)]
    {
        const NEW_GROUP_WITHOUT_WINDOW: u32 = 0x0800_0200;
        use std::os::windows::process::CommandExt;
        command.creation_flags(NEW_GROUP_WITHOUT_WINDOW);
    }
    let mut child = command.spawn()?;
    // A caller that lives on must not gather zombies.
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}
