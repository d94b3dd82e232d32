//! The `toscac` command.

/// A run makes millions of small allocations and frees few of them, which suits this allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    toscac::command_line()
}
