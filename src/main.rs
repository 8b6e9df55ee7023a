//! The `vivarium` program.

// `packaging/windows` links it a second time with `--cfg windowed`, as the copy for double clicks.
#![cfg_attr(windowed, windows_subsystem = "windows")]

fn main() -> impl std::process::Termination {
    #[cfg(windowed)]
    vivarium::internal::attach_to_parent_console();
    vivarium::internal::main()
}
