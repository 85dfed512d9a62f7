//! A run in which nothing comes twice, so that all that is kept of a run has cause to grow.

use serde_json::{Value, json};

const STEPS_A_ROUND: usize = 20;

/// Event lines. Every round brings new files, commands, errors, lessons, orders and questions.
pub(crate) fn run(steps: usize) -> String {
    (0..steps / STEPS_A_ROUND).flat_map(round).map(|event| format!("{event}\n")).collect()
}

fn round(number: usize) -> Vec<Value> {
    // In letters, since a signature takes many numbers for noise.
    let name: String =
        format!("{number:05}").bytes().map(|digit| char::from(digit - b'0' + b'k')).collect();
    let shell = |input: String, output: String, code: i32| json!({"kind": "tool", "tool": "shell", "input": input, "output": output, "exit_code": code});
    let edit = |old: &str, new: &str| {
        let (old, new) = (format!("{name} = {old}"), format!("{name} = {new}"));
        json!({"kind": "tool", "tool": "edit", "input": format!("/work/app/src/{name}.py"), "old": old, "new": new, "output": "done"})
    };
    let test = |output: String, code| shell(format!("pytest tests/test_{name}.py"), output, code);
    let failing = |error: &str| {
        let summary =
            format!("FAILED tests/test_{name}.py::test_{name} - {error}\n1 failed in 0.2s");
        test(format!("E   {error}\n{summary}"), 1)
    };
    let no_key = || failing(&format!("KeyError: '{name}' is not among the settings"));
    let script = |output: String, code| shell(format!("python tools/{name}.py"), output, code);
    let order = format!("From now on, never run `{name}-sync`. Use `{name}-push` instead.");
    let mut delegated = shell(format!("grep -rn {name} src"), format!("src/{name}.py:1:{name}"), 0);
    delegated["agent"] = json!(name);
    vec![
        json!({"kind": "prompt", "text": order, "project": "/work/app"}),
        json!({"kind": "tool", "tool": "read", "input": format!("/work/app/src/{name}.py"), "output": "pass\n".repeat(80)}),
        delegated,
        script(format!("ModuleNotFoundError: No module named '{name}'"), 1),
        shell(format!("pip install {name}"), format!("Successfully installed {name}"), 0),
        script("ready".to_owned(), 0),
        no_key(),
        no_key(),
        no_key(),
        edit("0", "1"),
        no_key(),
        edit("1", "0"),
        failing(&format!("TypeError: '{name}' takes no arguments at all")),
        edit("0", "2"),
        test("3 passed in 0.2s".to_owned(), 0),
        shell(format!("{name}-sync --all"), "synced".to_owned(), 0),
        shell(format!("mkdir /opt/{name} && echo {name} > /opt/{name}/a"), String::new(), 0),
        shell(format!("make {name} | tail"), format!("make: *** [{name}] Error 1"), 0),
        // These two never get a result.
        json!({"kind": "call", "tool": "shell", "input": format!("git push --force origin {name}")}),
        json!({"kind": "call", "tool": "shell", "input": format!("npm run {name}"), "id": name}),
        edit("2", "3"),
        json!({"kind": "stop", "text": format!("Fixed {name}. All tests pass.")}),
    ]
}
