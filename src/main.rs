//! The `toscac` command.

fn main() -> std::process::ExitCode {
    toscac::command_line()
}
