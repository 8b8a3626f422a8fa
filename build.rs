//! Tells the crate which compiler builds it, for the reports of its times.

use std::process::Command;

fn main() {
    let asked =
        std::env::var_os("RUSTC").and_then(|compiler| Command::new(compiler).arg("--version").output().ok());
    let version =
        asked.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    println!("cargo::rustc-env=QUEENCOUNT_COMPILER={}", version.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
