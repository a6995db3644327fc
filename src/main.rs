//! `matchhall`, the organiser's program.

fn main() -> std::process::ExitCode {
    matchhall::hall_main()
}
