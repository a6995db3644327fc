pub fn load(_job: &mut super::job::Job<'_>, _arguments: &[&str]) -> Result<(), String> {
    Err("FORMATS".to_owned())
}
