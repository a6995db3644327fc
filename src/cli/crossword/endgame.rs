pub fn run(_job: &mut super::job::Job<'_>) -> Result<(), String> {
    Err("ENDGAME".to_owned())
}
