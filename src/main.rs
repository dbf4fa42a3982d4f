//! The `rhaiflow` command.

mod cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Huge pages would give every launch 4 MB that it does not use. This must run before `main`, by when Rust has allocated.
/// mimalloc's own feature for it would take them from the agents' programs too.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds C functions, and this one needs nothing of Rust's runtime.
#[unsafe(link_section = ".init_array")]
static AVOID_HUGE_PAGES: extern "C" fn() = {
    extern "C" fn avoid() {
        mimalloc::option_set_enabled(mimalloc::sys::mi_option_allow_thp, false);
    }
    avoid
};

fn main() -> std::process::ExitCode {
    cli::main()
}
