//! The `vivarium` program.

fn main() -> std::process::ExitCode {
    vivarium::internal::main()
}
