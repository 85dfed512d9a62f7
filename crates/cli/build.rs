//! Links the binary so that it starts quickly: a host starts it twice for every tool call.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |variable, value| env::var(variable).is_ok_and(|set| set == value);
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if is("CARGO_CFG_TARGET_ENV", "msvc") {
        // The limits on nesting are tested with Linux's 8 MB of stack, and Windows would give 1 MB.
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        // A position-independent binary has ten thousand pointers to patch at each start. The price
        // is that its own image has a fixed address; heap, stack and libraries are still random.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside, there is one shared library less to load.
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
