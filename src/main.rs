fn main() -> std::process::ExitCode {
    matchhall::hall_main()
}
