//! What rules add to a hook: a project with 500 written ones and a rule file of 15 KB, beside one
//! with none. The built-in packs are in both, unless `SAKSHI_BEFORE` names a build without them.

use std::fmt::Write;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::ensure;
use serde_json::Value;

use crate::{Bench, run, steps};

const ROUNDS: usize = 1500;
const WRITTEN: usize = 500;
const PROSE_BYTES: usize = 15_000;
const MOST_RATIO: f64 = 1.1;

/// Of every kind, and many of them about the programs and files that the steps use.
fn written() -> String {
    let rule = |number: usize| {
        let body = match number % 10 {
            0 => format!("command = 'cargo task{number}'\ninstead = 'just task{number}'"),
            1 | 2 => format!("command = 'tool{number} --unsafe'"),
            3 => format!("command = 'git push * remote{number}'\neffect = 'ask'"),
            4 | 5 => format!("edit = 'src/generated{number}/'"),
            6 | 7 => format!("content = 'legacy{number}('\nwithin = 'code'\npaths = '*.rs'"),
            8 if number % 20 == 8 => format!("branch = 'release-{number}'"),
            8 => format!("dependency = 'package{number}'"),
            _ if number % 50 == 9 => {
                format!("require = 'make check{number}'\npaths = 'src/module{number}.rs'")
            }
            _ => format!("read = 'secrets/key{number}.pem'"),
        };
        format!("[[rules]]\n{body}\nreason = 'It went wrong in incident {number}.'\n\n")
    };
    (0..WRITTEN).map(rule).collect()
}

fn prose() -> anyhow::Result<String> {
    let mut text =
        "# Rules\n\n- Run `cargo clippy` before finishing.\n- Never commit to main.\n".to_owned();
    for number in (0..).take_while(|it| it * 290 < PROSE_BYTES) {
        writeln!(
            text,
            "\n## Part {number}\n\nThis part of the shop turns orders into invoices, and hands them to the ledger when the day ends.\n"
        )?;
        writeln!(
            text,
            "- Keep each function small, and name it after what it returns.\n- Never run `deploy{number}`."
        )?;
        writeln!(
            text,
            "- Do not edit files in `vendor{number}/`.\n- Prefer clear code to clever code, and say why in a comment."
        )?;
    }
    ensure!(text.len() >= PROSE_BYTES, "the rule file has only {} bytes", text.len());
    Ok(text)
}

impl Bench {
    pub(crate) fn with_rules(&self) -> anyhow::Result<()> {
        let before = std::env::var_os("SAKSHI_BEFORE");
        let mut rivals = Vec::new();
        for name in ["none", "many"].into_iter().chain(before.as_ref().map(|_| "early")) {
            let project = self.scratch.join(name);
            fs::create_dir_all(project.join(".git/objects"))?;
            fs::write(project.join(".git/HEAD"), "ref: refs/heads/main\n")?;
            let program =
                self.scratch.join(if name == "early" { "early-sakshi" } else { "sakshi" });
            before
                .as_ref()
                .filter(|_| name == "early")
                .map(|it| fs::copy(it, &program))
                .transpose()?;
            let mut hook = self.command(program, &format!("{name}-home"));
            hook.args(["hook", "claude"]).current_dir(&project);
            rivals.push((name, project, hook, [Duration::ZERO; 2]));
        }
        fs::write(self.scratch.join("many/.sakshi.toml"), written())?;
        fs::write(self.scratch.join("many/CLAUDE.md"), prose()?)?;
        let mut listing = self.sakshi("many-home", &["rules", "--json"]);
        let listed =
            listing.current_dir(self.scratch.join("many")).stdout(Stdio::piped()).output()?.stdout;
        let is_own = |line: &&str| {
            line.contains(r#""enforced":true"#) && !line.contains(r#""origin":"pack""#)
        };
        let in_force = String::from_utf8(listed)?.lines().filter(is_own).count();
        ensure!(in_force > WRITTEN + 50, "only {in_force} rules are in force");

        for round in 0..ROUNDS {
            // Each goes first in turn, since the one after it finds the program in the caches.
            rivals.rotate_left(1);
            for (_, project, hook, costs) in &mut rivals {
                let result = steps::payload(project, round);
                let mut call = result.clone();
                call["hook_event_name"] = "PreToolUse".into();
                call.as_object_mut().map(|it| [it.remove("tool_response"), it.remove("error")]);
                for (cost, payload) in costs.iter_mut().zip([call, result]) {
                    *cost += run(hook, Value::to_string(&payload).as_bytes())?.0;
                }
            }
        }
        let cost = |name| {
            let found = rivals.iter().find(|it| it.0 == name);
            found.map(|it| it.3.map(|total| total.as_secs_f64() * 1000.0 / ROUNDS as f64))
        };
        let [none, many] = ["none", "many"].map(|it| cost(it).unwrap_or_default());
        println!("\n{:<36} {:>16} {:>16}", "CPU ms, and × no rules", "before a call", "after it");
        let rows = [
            ("no rules of the project's".to_owned(), Some(none)),
            (format!("{in_force} rules"), Some(many)),
            ("the earlier build".to_owned(), cost("early")),
        ];
        for (name, costs) in rows.iter().filter_map(|(name, costs)| Some((name, (*costs)?))) {
            let columns =
                [0, 1].map(|at| format!(" {:>9.2} {:>6.3}", costs[at], costs[at] / none[at]));
            println!("{name:<36}{}", columns.concat());
        }
        ensure!((0..2).all(|at| many[at] <= none[at] * MOST_RATIO), "rules cost more than a tenth");
        Ok(())
    }
}
