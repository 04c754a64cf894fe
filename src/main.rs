//! The `skerry` command.

fn main() -> std::process::ExitCode {
    skerry::cli::run()
}
