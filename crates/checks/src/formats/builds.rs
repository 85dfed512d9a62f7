//! What compilers, build tools and task runners print.

use super::Format;
use super::Signal::{self, Failed, Passed, Problem};
use crate::CheckKind;

const fn builder(name: &'static str, rules: &'static [(Signal, &'static str)]) -> Format {
    Format::new(name, CheckKind::Build, rules)
}

/// Clippy too.
pub(crate) static CARGO: Format = builder(
    "cargo",
    &[
        (Passed, "Finished * target(s) in *"),
        (Failed, "error: could not compile *"),
        (Failed, "error: could not document *"),
        (Failed, "error: aborting due to *"),
        (Failed, "error: failed to *"),
        (Failed, "error: no matching package *"),
        (Failed, "error: could not find `Cargo.toml` *"),
        (Problem, "error[E{n}]: *"),
    ],
);

/// GCC, Clang, javac and linkers.
pub(crate) static COMPILERS: Format = builder(
    "compilers",
    &[
        (Problem, "*:{n}: error: *"),
        (Problem, "*: fatal error: *"),
        (Problem, "*: undefined reference to *"),
        (Failed, "*: error: ld returned {n} exit status"),
        (Failed, "*: error: linker command failed *"),
        (Failed, "{failed} error* generated."),
    ],
);

pub(crate) static GO: Format =
    builder("go build", &[(Problem, "*.go:{n}:{n}: *"), (Failed, "go: go.mod file not found *")]);

pub(crate) static TYPESCRIPT: Format = builder(
    "tsc",
    &[(Problem, "*error TS{n}: *"), (Failed, "Found {failed} error* in the same file*")],
);

pub(crate) static MAVEN: Format = builder(
    "maven",
    &[
        (Passed, "[INFO] BUILD SUCCESS"),
        (Failed, "[INFO] BUILD FAILURE"),
        (Failed, "[ERROR] Failed to execute goal *"),
        (Failed, "[ERROR] * [Help 1]*"),
        (Failed, "[ERROR] [Help 1] *"),
        (Problem, "[ERROR] COMPILATION ERROR*"),
    ],
);

pub(crate) static GRADLE: Format = builder(
    "gradle",
    &[
        (Passed, "BUILD SUCCESSFUL*"),
        (Failed, "BUILD FAILED*"),
        (Problem, "FAILURE: Build failed with an exception."),
    ],
);

pub(crate) static DOTNET: Format = builder(
    "msbuild",
    &[
        (Passed, "Build succeeded*"),
        (Failed, "Build FAILED."),
        (Problem, "*: error CS{n}: *"),
        (Problem, "*: error MSB{n}: *"),
        (Problem, "*: error NU{n}: *"),
    ],
);

/// Vite, webpack and Next.js.
pub(crate) static BUNDLERS: Format = builder(
    "bundlers",
    &[
        (Passed, "✓ built in *"),
        (Passed, "webpack * compiled successfully*"),
        (Failed, "error during build:"),
        (Failed, "webpack * compiled with {failed} error*"),
        (Failed, "Failed to compile."),
    ],
);

pub(crate) static LAUNCHERS: Format = builder(
    "launchers",
    &[
        (Failed, r"*make*: \*\*\* *Error {n}"),
        (Failed, r"*make*: \*\*\* *Stop."),
        (Failed, "ninja: build stopped: *"),
        (Failed, "npm ERR! *"),
        (Failed, "npm error *"),
        (Failed, "*ELIFECYCLE *failed*"),
        (Failed, "error Command failed with exit code *"),
        (Failed, "error: Recipe * failed *"),
        (Failed, "rake aborted!"),
        (Failed, "evaluation failed :( *"),
        (Failed, "*: FAIL code {n} (*)"),
        (Failed, "nox > Session * failed*"),
        (Passed, "congratulations :)*"),
        (Passed, "[100%] Built target *"),
    ],
);
