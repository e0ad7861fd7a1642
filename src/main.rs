//! The `afterstate` command.

fn main() -> std::process::ExitCode {
    afterstate::internal::run_command(std::env::args_os()).into()
}
