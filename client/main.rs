fn main() -> std::process::ExitCode {
    matchhall::client_main()
}
