//! What compilers, build tools and task runners print.

use super::Signal::{Failed, Noise, Passed, Problem};
use super::{Format, Signal};
use crate::CheckKind;

const fn builder(rules: &'static [(Signal, &'static str)]) -> Format {
    Format::new(CheckKind::Build, rules)
}

/// Clippy too.
pub(crate) static CARGO: Format = Format {
    complaint: Some("error"),
    ..builder(&[
        (Passed, "Finished * target(s) in *"),
        (Failed, "error: could not compile *"),
        (Failed, "error: could not document *"),
        (Failed, "error: aborting due to *"),
        // Git's.
        (Noise, "error: failed to push *"),
        (Failed, "error: failed to *"),
        (Failed, "error: no matching package *"),
        (Problem, "error[E{n}]: *"),
    ])
};

/// GCC, Clang, javac and linkers.
pub(crate) static COMPILERS: Format = builder(&[
    (Problem, "*:{n}: error: *"),
    (Problem, "*: fatal error: *"),
    (Problem, "*: undefined reference to *"),
    (Failed, "*: error: ld returned {n} exit status"),
    (Failed, "*: error: linker command failed *"),
    (Failed, "{failed} error* generated."),
]);

pub(crate) static GO: Format =
    builder(&[(Problem, "*.go:{n}:{n}: *"), (Problem, "*: import cycle not allowed*")]);

/// Benchmarks that run without any test.
pub(crate) static BENCHMARKS: Format = Format {
    piecemeal: Some("Benchmark"),
    ..builder(&[
        (Passed, "Benchmark* {n} {n} ns/op*"),
        (Passed, "ok * {n}s"),
        (Failed, "FAIL*"),
        (Failed, "--- FAIL: *"),
    ])
};

pub(crate) static TYPESCRIPT: Format = Format {
    complaint: Some(" error TS"),
    ..builder(&[(Problem, "*error TS{n}: *"), (Failed, "Found {failed} error* in the same file*")])
};

pub(crate) static MAVEN: Format = builder(&[
    (Passed, "[INFO] BUILD SUCCESS"),
    (Failed, "[INFO] BUILD FAILURE"),
    (Failed, "[ERROR] Failed to execute goal *"),
    (Failed, "[ERROR] * [Help 1]*"),
    (Failed, "[ERROR] [Help 1] *"),
    (Problem, "[ERROR] COMPILATION ERROR*"),
]);

pub(crate) static GRADLE: Format = builder(&[
    (Passed, "BUILD SUCCESSFUL*"),
    (Failed, "BUILD FAILED*"),
    (Problem, "FAILURE: Build failed with an exception."),
]);

pub(crate) static DOTNET: Format = builder(&[
    (Passed, "Build succeeded*"),
    (Failed, "Build FAILED."),
    (Problem, "*: error CS{n}: *"),
    (Problem, "*: error MSB{n}: *"),
    (Problem, "*: error NU{n}: *"),
]);

/// Vite, webpack and Next.js.
pub(crate) static BUNDLERS: Format = builder(&[
    (Passed, "✓ built in *"),
    (Passed, "webpack * compiled successfully*"),
    (Failed, "error during build:"),
    (Failed, "webpack * compiled with {failed} error*"),
    (Failed, "Failed to compile."),
]);

/// Deno, Mix, Swift, Bazel and sbt.
pub(crate) static OTHERS: Format = builder(&[
    (Failed, "error: Type checking failed."),
    (Failed, "error: SyntaxError: *"),
    (Failed, "Compilation error in file *"),
    (Failed, r"\*\* (CompileError) *"),
    (Passed, "Generated * app"),
    (Passed, "Build complete!*"),
    (Passed, "INFO: Build completed successfully*"),
    (Failed, "*: Build did NOT complete successfully*"),
    (Passed, "[success] Total time: *"),
    (Failed, "[error] (*) Compilation failed"),
    (Failed, "[error] (*) sbt.TestsFailedException: *"),
]);

/// Verdicts such as `Build failed`, which are read without patterns.
pub(crate) static LOOSE: Format = builder(&[]);

pub(crate) static LAUNCHERS: Format = Format {
    names_tasks: true,
    ..builder(&[
        (Failed, r"*make*: \*\*\* [*: {name}] Error {n}"),
        (Failed, r"*make*: \*\*\* *Error {n}"),
        (Failed, r"*make*: \*\*\* *Stop."),
        (Failed, "ninja: build stopped: *"),
        (Failed, "npm ERR! *"),
        (Failed, "npm error *"),
        (Failed, "*ELIFECYCLE*failed*"),
        (Failed, "error Command failed with exit code *"),
        (Failed, "*ERR_PNPM_RECURSIVE_*"),
        (Failed, "Summary: {n} fails, {n} passes"),
        (Failed, "error: script \"{name}\" exited with code {n}"),
        (Failed, "error: Recipe `{name}` failed *"),
        (Failed, "ERROR task failed"),
        (Failed, "task: Failed to run task \"{name}\": *"),
        (Failed, "ERROR run failed: *"),
        (Failed, "NX Running target* failed"),
        (Failed, "Script * returned with error code {n}"),
        (Failed, "husky - * failed (code {n})"),
        (Failed, "rake aborted!"),
        (Failed, "evaluation failed :( *"),
        (Failed, "{name}: FAIL code {n} (*)"),
        (Failed, "nox > Session {name} failed*"),
        (Passed, "congratulations :)*"),
        (Passed, "[100%] Built target *"),
        (Passed, "NX Successfully ran target*"),
    ])
};
