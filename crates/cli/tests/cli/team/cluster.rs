//! A PostgreSQL server of one's own, on a free port of loopback. The benchmark uses it too.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

pub(crate) const PASSWORD: &str = "opensesame";
/// The server refuses to run as root.
const NOBODY: u32 = 65534;

pub(crate) struct Cluster {
    folder: tempfile::TempDir,
    pub(crate) port: u16,
    server: Option<Child>,
}

/// `SAKSHI_POSTGRES` names the folder of the programs, unless it is Debian's.
fn program(name: &str) -> anyhow::Result<Command> {
    let releases = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let debians = releases.map(|it| it.path().join("bin")).filter(|it| it.join("initdb").exists());
    let folder = std::env::var_os("SAKSHI_POSTGRES").map(PathBuf::from).or(debians.max());
    let mut command = Command::new(folder.context("PostgreSQL is not installed")?.join(name));
    command.env_clear();
    Ok(command)
}

pub(crate) fn output(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

impl Cluster {
    /// A running server with the superuser `admin` and the empty database `team`.
    pub(crate) fn new() -> anyhow::Result<Self> {
        let mut cluster = Self { folder: tempfile::tempdir()?, port: 0, server: None };
        cluster.hand_over(cluster.folder.path())?;
        cluster.make()?;
        for _ in 0..5 {
            cluster.port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
            if cluster.launch()? {
                cluster.sql_in("postgres", "CREATE DATABASE team")?;
                return Ok(cluster);
            }
        }
        bail!("the server does not start: {}", fs::read_to_string(cluster.path("log"))?)
    }

    /// Makes an empty data folder, with no database of ours.
    pub(crate) fn make(&self) -> anyhow::Result<()> {
        fs::write(self.path("password"), PASSWORD)?;
        self.hand_over(&self.path("password"))?;
        let flags =
            "-D data -U admin --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync";
        output(self.as_server("initdb")?.args(flags.split(' '))).map(drop)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn is_roots() -> anyhow::Result<bool> {
        Ok(tempfile::tempfile()?.metadata()?.uid() == 0)
    }

    /// Makes a file the server's own.
    pub(crate) fn hand_over(&self, path: &Path) -> anyhow::Result<()> {
        let owner = Self::is_roots()?.then_some(NOBODY);
        Ok(chown(path, owner, owner)?)
    }

    fn as_server(&self, name: &str) -> anyhow::Result<Command> {
        self.in_servers_place(program(name)?)
    }

    /// Has a program run as the server's user, in its folder.
    pub(crate) fn in_servers_place(&self, mut command: Command) -> anyhow::Result<Command> {
        command.current_dir(self.folder.path());
        if Self::is_roots()? {
            command.uid(NOBODY).gid(NOBODY);
        }
        Ok(command)
    }

    /// False if the server has ended at once.
    fn launch(&mut self) -> anyhow::Result<bool> {
        let mut command = self.as_server("postgres")?;
        command.args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        let log = fs::File::options().create(true).append(true).open(self.path("log"))?;
        let server = self.server.insert(command.stdout(Stdio::null()).stderr(log).spawn()?);
        let (id, started) = (server.id().to_string(), Instant::now());
        while started.elapsed() < Duration::from_secs(120) {
            let status = fs::read_to_string(self.path("data/postmaster.pid")).unwrap_or_default();
            if status.lines().next() == Some(&id) && status.trim_end().ends_with("ready") {
                return Ok(true);
            }
            if self.server.take_if(|it| it.try_wait().is_ok_and(|end| end.is_some())).is_some() {
                return Ok(false);
            }
            std::thread::sleep(Duration::from_millis(30));
        }
        bail!("the server does not get ready")
    }

    /// Starts it again on the same port. Its old processes may need a moment to go.
    pub(crate) fn start(&mut self) -> anyhow::Result<()> {
        for _ in 0..100 {
            if self.launch()? {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        bail!("the server does not start: {}", fs::read_to_string(self.path("log"))?)
    }

    /// Sends a signal to the server and its children, and to no other process.
    pub(crate) fn signal(&self, signal: &str) -> anyhow::Result<()> {
        let Some(id) = self.server.as_ref().map(Child::id) else { return Ok(()) };
        // Stopped first, so that it neither starts a child nor reaps one while they are listed.
        let script = format!("kill -STOP {id}; kill -{signal} $(pgrep -P {id}) {id}");
        Command::new("sh").args(["-c", &script]).stderr(Stdio::null()).status()?;
        Ok(())
    }

    /// `kill -9`.
    pub(crate) fn kill(&mut self) -> anyhow::Result<()> {
        self.signal("KILL")?;
        self.server.take().map(|mut server| server.wait()).transpose()?;
        Ok(())
    }

    pub(crate) fn url(&self) -> String {
        format!("postgresql://admin:{PASSWORD}@127.0.0.1:{}/team", self.port)
    }

    /// One of PostgreSQL's clients, logged in as the superuser.
    pub(crate) fn client(&self, name: &str) -> anyhow::Result<Command> {
        let mut command = program(name)?;
        command.envs([("PGHOST", "127.0.0.1"), ("PGUSER", "admin"), ("PGPASSWORD", PASSWORD)]);
        command.env("PGPORT", self.port.to_string()).env("PGDATABASE", "team");
        Ok(command)
    }

    /// `psql`, reading statements until its input ends.
    pub(crate) fn console(&self, database: &str) -> anyhow::Result<Console> {
        let mut psql = self.client("psql")?;
        psql.args(["-XqAt", "-v", "ON_ERROR_STOP=1", database]);
        Ok(Console(
            psql.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?,
        ))
    }

    pub(crate) fn sql_in(&self, database: &str, statements: &str) -> anyhow::Result<String> {
        self.console(database)?.send(statements)
    }

    pub(crate) fn sql(&self, statements: &str) -> anyhow::Result<String> {
        self.sql_in("team", statements)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Unlike a kill, this gives the shared memory back.
        if self.signal("QUIT").and_then(|()| self.signal("CONT")).is_ok() {
            self.server.as_mut().map(Child::wait);
        }
    }
}

pub(crate) struct Console(Child);

impl Console {
    /// Runs statements, and returns what they print.
    pub(crate) fn send(&mut self, statements: &str) -> anyhow::Result<String> {
        writeln!(self.0.stdin.as_mut().context("no pipe")?, "{statements};\n\\echo done.")?;
        let mut lines = Vec::new();
        for line in BufReader::new(self.0.stdout.as_mut().context("no pipe")?).lines() {
            match line? {
                line if line == "done." => return Ok(lines.join("\n")),
                line => lines.push(line),
            }
        }
        bail!("{}", std::io::read_to_string(self.0.stderr.as_mut().context("no pipe")?)?)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
