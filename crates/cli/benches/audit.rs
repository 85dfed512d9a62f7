//! `sakshi audit` beside `git diff` on the same range, as whole processes in turns. It needs `git`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};

/// The lines that each diff removes and adds.
const SIZES: [usize; 4] = [10, 2_000, 20_000, 200_000];
const FUNCTIONS_IN_FILE: usize = 40;
/// An edit replaces one line in every second function of a file.
const LINES_IN_EDIT: usize = FUNCTIONS_IN_FILE;
const FILES: usize = SIZES[3] / LINES_IN_EDIT;
const ROUNDS: usize = 21;
const MOST_TIMES_GIT: f64 = 2.0;
/// How much more a line may cost than in a diff of a tenth the size.
const MOST_GROWTH: f64 = 1.5;

/// The files take turns at these: a path, and a function with `NAME` and `VALUE` in it.
const KINDS: [(&str, &str); 5] = [
    (
        "src/FOLDER/part_FILE.py",
        "def NAME(order):\n    total = sum(item.price for item in order.items)\n    return total * VALUE\n\n\n",
    ),
    (
        "web/FOLDER/partFILE.ts",
        "export function NAME(order: Order): number {\n  const total = sum(order.items);\n  return total * VALUE;\n}\n\n",
    ),
    (
        "pkg/FOLDER/partFILE.go",
        "func NAME(order Order) int {\n\ttotal := sum(order.Items)\n\treturn total * VALUE\n}\n\n",
    ),
    (
        "core/FOLDER/part_FILE.rs",
        "pub fn NAME(order: &Order) -> u64 {\n    let total = order.sum();\n    total * VALUE\n}\n\n",
    ),
    (
        "tests/FOLDER/test_part_FILE.py",
        "def test_NAME():\n    order = make_order(seed=VALUE)\n    assert NAME(order) == order.total\n\n\n",
    ),
];

fn main() -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let (program, top) = (scratch.path().join("sakshi"), scratch.path().join("shop"));
    // Installing copies a program, and a copy starts faster than the file that the linker left.
    fs::copy(env!("CARGO_BIN_EXE_sakshi"), &program)?;
    generate(&top)?;

    println!("Median wall time in ms, in a packed repository of {FILES} files.");
    println!("{:>7} {:>9} {:>9} {:>10}", "lines", "git diff", "audit", "audit/Git");
    let (mut missed, mut smaller_cost) = (Vec::new(), f64::INFINITY);
    for lines in SIZES {
        let range = format!("base..lines-{lines}");
        let (mut git, mut audit) = (command("git", &top), command(&program, &top));
        let [git, audit] = medians([git.args(["diff", &range]), audit.args(["audit", &range])])?;
        println!("{lines:>7} {git:>9.1} {audit:>9.1} {:>10.2}", audit / git);
        if audit > git * MOST_TIMES_GIT {
            missed.push(format!(
                "{lines} lines take more than {MOST_TIMES_GIT} times as long as Git"
            ));
        }
        let cost = audit / lines as f64;
        if cost > smaller_cost * MOST_GROWTH {
            missed.push(format!("the time grows faster than the diff at {lines} lines"));
        }
        smaller_cost = cost;
    }
    ensure!(missed.is_empty(), "{}", missed.join("; "));
    Ok(())
}

/// The tag `base`, and for each size a commit upon it with the tag `lines-SIZE`.
fn generate(top: &Path) -> anyhow::Result<()> {
    let run = |script: &str| {
        let status = command("sh", top).args(["-c", script]).status()?;
        ensure!(status.success(), "`{script}` failed");
        Ok(())
    };
    let commit = "git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qam change";
    (0..FILES).try_for_each(|file| write(top, file, 0))?;
    run(&format!("git init -qb main && git add -A && {commit} && git tag base"))?;
    for lines in SIZES {
        let (files, in_each) = (lines.div_ceil(LINES_IN_EDIT), lines.min(LINES_IN_EDIT));
        (0..files).try_for_each(|file| write(top, file, in_each / 2))?;
        run(&format!("{commit} && git tag lines-{lines} && git reset -q --hard base"))?;
    }
    run("git gc -q")
}

fn write(top: &Path, file: usize, edited_functions: usize) -> anyhow::Result<()> {
    let (path, function) = KINDS[file % KINDS.len()];
    let path = path.replace("FOLDER", &format!("area{}", file / 100));
    let path = top.join(path.replace("FILE", &file.to_string()));
    let function = |number: usize| {
        let is_edited = number.is_multiple_of(2) && number / 2 < edited_functions;
        let value = (file * 7919 + number * 104_729) % 9973 + usize::from(is_edited);
        function
            .replace("NAME", &format!("price_{file}_{number}"))
            .replace("VALUE", &value.to_string())
    };
    fs::create_dir_all(path.parent().context("a file lies in a folder")?)?;
    Ok(fs::write(path, String::from_iter((0..FUNCTIONS_IN_FILE).map(function)))?)
}

fn command(program: impl AsRef<std::ffi::OsStr>, top: &Path) -> Command {
    let (mut command, home) = (Command::new(program), top.with_file_name("home"));
    command.current_dir(top).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("SAKSHI_HOME", home.join("sakshi")).env("HOME", home).stdout(Stdio::null());
    command
}

fn medians(mut commands: [&mut Command; 2]) -> anyhow::Result<[f64; 2]> {
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let started = Instant::now();
            // An audit that has findings has still done its work.
            ensure!(matches!(command.status()?.code(), Some(0 | 1)), "{command:?} failed");
            times.push(started.elapsed());
        }
    }
    Ok(times.map(|mut all| all.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1000.0))
}
