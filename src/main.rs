use std::process::ExitCode;

// Compiling a description and running jq are mostly small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(ocli::cli::main(std::env::args_os().skip(1), ocli::world::World::of_process().for_one_command()))
}
