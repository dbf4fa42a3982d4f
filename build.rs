//! Has the linker put the functions that a launch runs side by side. See `benches/startup.sh`.

use std::env::var;
use std::fs;
use std::process::Command;

const LINKER_SCRIPT: &str = "benches/startup.ld";

fn main() {
    println!("cargo::rerun-if-changed={LINKER_SCRIPT}");
    let is = |name, value| var(name).is_ok_and(|set| set == value);
    if cfg!(feature = "cli") && is("CARGO_CFG_TARGET_OS", "linux") && is("PROFILE", "release") && links_with_lld() {
        println!("cargo::rustc-link-arg-bins=-T{}/{LINKER_SCRIPT}", env!("CARGO_MANIFEST_DIR"));
    }
}

/// Other linkers refuse the script, or like GNU ld 2.40 never finish with it. LLD signs what it has linked.
fn links_with_lld() -> bool {
    let from_cargo = |name| var(name).expect("cargo sets it for a build script");
    let trial = format!("{}/trial", from_cargo("OUT_DIR"));
    fs::write(format!("{trial}.rs"), "fn main() {}").expect("the build's folder is writable");
    let built = Command::new(from_cargo("RUSTC"))
        .args([&format!("{trial}.rs"), "-o", &trial, "--target", &from_cargo("TARGET")])
        .args(from_cargo("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .output();
    built.is_ok_and(|built| built.status.success())
        && fs::read(trial).is_ok_and(|program| String::from_utf8_lossy(&program).contains("Linker: LLD"))
}
