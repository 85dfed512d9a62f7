//! Input that is endless, deep or swollen, given to the real binary under a cap on its address
//! space. With `--nocapture`, each case prints its CPU time and peak memory, which the system
//! never counts as less than this process has had.
#![cfg(target_os = "linux")]

mod documents;
mod packed;
mod streams;

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use wait4::Wait4;

use crate::sandbox::{Ran, Sandbox};

const MIB: usize = 1 << 20;
const DEEP: usize = 100_000;
/// 1 GiB of address space. The CPU time only ends what would never end.
const CAPS: &str = r#"ulimit -v 1048576 && ulimit -t 300 && exec "$@""#;

impl Sandbox {
    fn capped(&self, args: &[&str], stdin: &str) -> Ran {
        self.flooded(args, stdin, "")
    }

    /// Writes `start`, and then `filler` for as long as it is read.
    fn flooded(&self, args: &[&str], start: &str, filler: &str) -> Ran {
        let plain = self.command(args);
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.home().join(name));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", CAPS, "sh"]).arg(plain.get_program()).args(args);
        command.env_clear().envs(plain.get_envs().filter_map(|(key, value)| Some((key, value?))));
        // Otherwise address space is reserved for each core.
        command.env("MALLOC_ARENA_MAX", "1").env("RAYON_NUM_THREADS", "2");
        command.current_dir(self.project()).stdin(Stdio::piped());
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());

        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let filler = filler.repeat((64 << 10) / filler.len().max(1) + 1);
        let mut next = start;
        while stdin.write_all(next.as_bytes()).is_ok() && !filler.is_empty() {
            next = &filler;
        }
        drop(stdin);
        let used = child.wait4().unwrap();
        let (cpu, peak) = (used.rusage.utime + used.rusage.stime, used.rusage.maxrss >> 20);
        let input: String = start.chars().chain(filler.chars()).take(20).collect();
        println!("{cpu:>8.2?} {peak:>4} MiB  {} {input:?}", args.join(" "));
        let [stdout, stderr] = [stdout, stderr].map(|file| fs::read_to_string(file).unwrap());
        Ran { code: used.status.code(), stdout, stderr }
    }
}

impl Ran {
    /// It ended by itself with this code, and its complaint has these words.
    #[track_caller]
    fn names(&self, code: i32, words: &str) {
        let complaint: String = self.stderr.chars().take(1000).collect();
        assert!(
            self.code == Some(code) && self.stderr.contains(words),
            "wanted {code} and {words:?}, got {:?} and {complaint}",
            self.code
        );
    }
}

/// `count` items, joined by commas.
fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn nested(open: &str, close: &str) -> String {
    open.repeat(DEEP) + &close.repeat(DEEP)
}
