//! `new agent`, which both programs have, and the writing of a new folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::games::starter::{EmbeddedFile, Language};
use crate::games::{GAMES, GameSpec, NamedGame};
use crate::util::exit::UsageError;
use crate::util::text::printable;

#[derive(clap::Args)]
pub struct AgentArgs {
    /// The folder to write to. It is made if need be, and no file in it is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language to write it in
    #[arg(short, long, value_name = "NAME", default_value = "python", ignore_case = true)]
    language: Language,
    /// The game that it plays
    #[arg(long, value_name = "GAME", default_value = GAMES[0].name)]
    game: NamedGame,
}

/// Writes a starter. `can_check` says whether this program has the `check` command.
pub fn write_agent(AgentArgs { folder, language, game }: &AgentArgs, can_check: bool) -> Result<ExitCode> {
    let spec = game.spec;
    let starter = spec.starters.iter().find(|starter| starter.language == *language);
    let starter = starter.ok_or_else(|| UsageError(no_starter(spec, *language)))?;
    let (agent, flags) = (starter.agent, game_flags(game));
    let check = can_check.then(|| format!("matchhall check {agent}{flags}"));
    let join = format!("matchhall-client HOST PORT {agent} --name NAME");
    let next = starter.build.map(String::from).into_iter().chain(check).chain([join]);
    let what = format!("a starter in {} ({})", language.title(), spec.title);
    let edit = starter.files.first().map_or(agent, |(name, _)| name);
    write_folder(
        folder,
        starter.files,
        &what,
        &format!("Edit {edit}. To try it, and to join an event:"),
        next,
    )
}

fn no_starter(spec: &GameSpec, language: Language) -> String {
    let has_one = |game: &&&GameSpec| game.starters.iter().any(|starter| starter.language == language);
    let games: Vec<_> = GAMES.iter().filter(has_one).map(|game| game.name).collect();
    let languages: Vec<_> = spec.starters.iter().map(|starter| starter.language.title()).collect();
    let others =
        if languages.is_empty() { String::new() } else { format!(", only in {}", languages.join(", ")) };
    let (name, language, games) = (spec.name, language.title(), games.join(", "));
    format!("{name} has no starter in {language}{others}; there is one in {language} for --game {games}")
}

/// The flags that choose this game, with capitals for what only the organiser knows.
fn game_flags(NamedGame { spec, in_library }: &NamedGame) -> String {
    let name = spec.name;
    if spec.library.is_some() {
        format!(" --game {}", for_shell(&format!("{name}:{}", in_library.as_deref().unwrap_or("NAME"))))
    } else if spec.takes("referee") {
        format!(" --game {name} --referee PROGRAM")
    } else if *spec == GAMES[0] {
        String::new()
    } else {
        format!(" --game {name}")
    }
}

fn for_shell(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}

/// Writes `files`, unless one of them exists. Then says `what` they are, and which `commands` come next.
pub fn write_folder(
    folder: &Path,
    files: &[EmbeddedFile],
    what: &str,
    heading: &str,
    commands: impl IntoIterator<Item = String>,
) -> Result<ExitCode> {
    if let Some(path) = files.iter().find_map(|(name, _)| obstacle(&folder.join(name))) {
        let why = format!("{} exists already, so nothing was written; name another folder", path.display());
        return Err(UsageError(why).into());
    }
    let mut report = format!("Wrote {what} to {}:\n", folder.display());
    for (name, text) in files {
        let path = folder.join(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        report += &format!("  {name}\n");
    }
    report += &format!("\n{heading}\n");
    let enter = (folder != Path::new(".")).then(|| format!("cd {}", for_shell(&folder.to_string_lossy())));
    report.extend(enter.into_iter().chain(commands).map(|command| format!("  {command}\n")));
    let _closed_pipe = write!(std::io::stdout(), "{}", printable(&report));
    Ok(ExitCode::SUCCESS)
}

/// What is in the way of a new file: anything at its own path, or a file where it needs a folder.
fn obstacle(file: &Path) -> Option<PathBuf> {
    let is_in_the_way = |path: &&Path| path.symlink_metadata().is_ok() && (*path == file || !path.is_dir());
    file.ancestors().find(is_in_the_way).map(Path::to_owned)
}
