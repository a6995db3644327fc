pub fn run(_job: &mut super::job::Job<'_>, _arguments: &[&str]) -> Result<(), String> {
    Err("FORMATS".to_owned())
}
