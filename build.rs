//! Tells the crate which compiler builds it, for the reports of its times.

use std::process::Command;

fn main() {
    let compiler = std::env::var_os("RUSTC");
    let output = compiler.and_then(|compiler| Command::new(compiler).arg("--version").output().ok());
    let stdout = output.map(|output| output.stdout).unwrap_or_default();
    let version = String::from_utf8_lossy(&stdout);
    println!("cargo::rustc-env=QUEENCOUNT_COMPILER={}", version.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
