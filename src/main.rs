//! The `vivarium` program.

fn main() -> impl std::process::Termination {
    vivarium::internal::main()
}
