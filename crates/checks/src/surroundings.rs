//! Tells a failure of the surroundings from one of the project's code.

use sakshi_text::among;

use crate::faults::names;
use crate::output::lines_with;
use crate::sieve::Sieve;

const COMPLAINTS: [&str; 36] = [
    "Executable doesn't exist at",
    "operation not permitted",
    "Operation not permitted",
    "EPERM",
    "Access is denied",
    ": permission denied",
    ": read-only file system",
    ": no such host",
    "error: unrecognized arguments",
    ": command not found",
    "Connection refused",
    "connection refused",
    "ECONNREFUSED",
    "ENOTFOUND",
    "EAI_AGAIN",
    "EADDRINUSE",
    "Address already in use",
    "Could not resolve host",
    "Could not resolve dependencies",
    "Could not transfer artifact",
    "Name or service not known",
    "failure in name resolution",
    "Network is unreachable",
    "could not connect to server",
    "Cannot connect to the Docker daemon",
    "Permission denied",
    "EACCES",
    "Read-only file system",
    "No space left on device",
    "Too many open files",
    "Cannot allocate memory",
    "cannot open shared object file",
    "failed to download",
    "no required module provides package",
    "Could not load dynamic library",
    "JAVA_HOME is not",
];

const MISSING_MODULES: [&str; 4] = [
    "*Error: No module named {name}",
    "*Cannot find module '{name}'*",
    "*Cannot find package '{name}'*",
    "*cannot load such file -- {name}",
];

/// Whether a failure's output blames the surroundings, and no assertion.
pub(crate) fn are_to_blame(output: &str, selection: &[String]) -> bool {
    const ASSERTIONS: [&str; 5] = [
        "AssertionError",
        "\nE       assert ",
        "assertion `",
        "assertion failed",
        "expect(received)",
    ];
    let is_dependency = |module| !is_own_module(module, output, selection);
    // Runners quote the source around a failure, which may only mention such an error.
    let sieve = Sieve::of(output);
    let is_said = |sign: &&str| {
        sieve.may_hold(sign)
            && lines_with(output, sign).any(|(_, line)| {
                !line.starts_with("    ") || line.trim_start().starts_with("Error: ")
            })
    };
    !ASSERTIONS.iter().any(|sign| output.contains(sign))
        && (COMPLAINTS.iter().any(is_said) || names(&MISSING_MODULES, &sieve).any(is_dependency))
}

/// A guess, since nothing here can look at the project's files.
fn is_own_module(module: &str, output: &str, selection: &[String]) -> bool {
    // With a dot, it is a path or lies in a package that was found.
    module.contains('.')
        || module.starts_with(['/', '~'])
        || module.starts_with("@/")
        || module.split('_').any(|word| among(word, "test tests app src settings utils pb2"))
        || selection.iter().any(|selected| selected.split(['.', '/']).any(|part| part == module))
        || ["/", ".py"].iter().any(|end| output.contains(&format!("/{module}{end}")))
}
