//! Works out how a submission is built and run: from its manifest, or by convention.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::layout::{files_under, name_list};
use super::staff::Staff;
use crate::agent::program::{Program, entries_in, files_in, interpreter_for, is_usual, looks_runnable};
use crate::agent::spec::{AgentSpec, Runner};
use crate::agent::team::Team;
use crate::games::GameSpec;
use crate::util::files::{has_extension, read_text};
use crate::util::text::{line_number, one_line};

pub const MANIFEST: &str = "matchhall.toml";
/// How many folders down a program is looked for.
const DEPTH_LIMIT: usize = 8;
/// Each build file, with its command. `make -B` rebuilds a program that may have been made on another machine.
const BUILD_FILES: [(&str, &str); 4] = [
    ("Makefile", "make -B"),
    ("makefile", "make -B"),
    ("GNUmakefile", "make -B"),
    ("Cargo.toml", "cargo build --release --target-dir target"),
];
/// The compiler's command for each kind of source file, used when there is no build file.
const COMPILERS: [(&str, &str); 5] = [
    ("java", "find . -name '*.java' -exec javac -encoding UTF-8 -d . {} +"),
    ("cpp", "c++ -O2 -std=c++20 -pthread -o agent ./*.cpp"),
    ("cc", "c++ -O2 -std=c++20 -pthread -o agent ./*.cc"),
    ("c", "cc -O2 -pthread -o agent ./*.c -lm"),
    (
        "rs",
        "if [ -f main.rs ]; then set main.rs; else set ./*.rs; fi; rustc -O --edition 2021 --crate-name agent -o agent \"$@\"",
    ),
];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    build: Option<String>,
    run: Option<String>,
}

pub struct Recipe {
    pub folder: PathBuf,
    /// `build` and `run` are shell commands. No file's name is ever put into one.
    pub build: Option<String>,
    run: Option<String>,
    /// The file that runs if there is no command. Without it, a program is looked for.
    program: Option<PathBuf>,
    pub is_declared: bool,
}

impl Recipe {
    /// Finds the recipe in `folder`, or in the nearest subfolder with one. An error is shown after the submission's
    /// name.
    pub fn find(folder: &Path, game_spec: &GameSpec) -> Result<Self, String> {
        let (mut level, mut recipes) = (vec![folder.to_owned()], Vec::new());
        for _ in 0..=DEPTH_LIMIT {
            recipes = level
                .iter()
                .filter_map(|folder| Self::of(folder, game_spec).transpose())
                .collect::<Result<_, _>>()?;
            if !recipes.is_empty() {
                break;
            }
            level = level.iter().flat_map(|folder| entries_in(folder).unwrap_or_default()).collect();
            level.retain(|path| path.is_dir() && !path.is_symlink() && !path.ends_with("node_modules"));
        }
        match recipes.len() {
            0 => Err(no_program(folder)),
            1 => Ok(recipes.remove(0)),
            _ => {
                let names: Vec<_> =
                    recipes.iter().filter_map(|recipe| recipe.folder.file_name()?.to_str()).collect();
                Err(format!(
                    "has programs in several folders ({}); say which in a {MANIFEST}",
                    one_line(&names.join(", "), 200)
                ))
            }
        }
    }

    /// The recipe for a submission's top `folder`, in which the staff's commands come before the student's.
    pub fn with_staff(folder: &Path, staff: &Staff, game_spec: &GameSpec) -> Result<Self, String> {
        let (build, run) = (staff.build.clone(), staff.run.clone());
        let program = staff.program().map(|file| folder.join(file));
        let staffs = Self { folder: folder.to_owned(), build, run, program, is_declared: true };
        if staffs.run.is_some() {
            return Ok(staffs);
        }
        match Self::of(folder, game_spec)? {
            Some(own) => Ok(Self { build: staffs.build.or(own.build), run: own.run, ..staffs }),
            None if staffs.build.is_some() || staffs.program.is_some() => Ok(staffs),
            None => Err(no_program(folder)),
        }
    }

    pub fn of(folder: &Path, game_spec: &GameSpec) -> Result<Option<Self>, String> {
        let has_manifest = folder.join(MANIFEST).is_file();
        let manifest =
            if has_manifest { read_manifest(&folder.join(MANIFEST))? } else { Manifest::default() };
        let build_file = BUILD_FILES.iter().find(|(name, _)| folder.join(name).is_file());
        let (sources, files) = (Self::sources_in(folder), files_in(folder)?);
        // A binary called `agent` beside source files is our compiler's output, so it is built again.
        let is_made = |file: &PathBuf| file.ends_with("agent") && !sources.is_empty() && !is_script(file);
        let has_program =
            files.iter().any(|file| looks_runnable(file) && !is_made(file)) || has_team(folder, game_spec);
        let compiler =
            COMPILERS.iter().find(|(end, _)| sources.iter().any(|file| has_extension(file, &[end])));
        let by_convention =
            build_file.or(compiler.filter(|_| !has_program)).filter(|_| manifest.run.is_none());
        let build = manifest.build.or_else(|| by_convention.map(|(_, command)| (*command).to_owned()));
        let is_declared = has_manifest || build_file.is_some();
        let recipe = Self { folder: folder.to_owned(), build, run: manifest.run, program: None, is_declared };
        Ok((is_declared || has_program || recipe.build.is_some()).then_some(recipe))
    }

    /// Whether a manifest, a main file or a team's scripts show that the folder is one agent.
    pub fn has_main_file(&self, game_spec: &GameSpec) -> bool {
        let has_usual = files_in(&self.folder).is_ok_and(|files| files.iter().any(|file| is_usual(file)));
        self.is_declared || has_usual || has_team(&self.folder, game_spec)
    }

    fn sources_in(folder: &Path) -> Vec<PathBuf> {
        let mut files = files_in(folder).unwrap_or_default();
        files.retain(|file| is_source(file));
        files
    }

    /// The agent, once it is built.
    pub fn agent(self, name: &str, game_spec: &GameSpec, expects_teams: bool) -> Result<AgentSpec, String> {
        let folder = &self.folder;
        let unfit = |why: String| format!("cannot be run: {why}");
        let teams = game_spec.agents.teams;
        let team = teams.map(|teams| Team::find(folder, name, teams)).transpose().map_err(unfit)?.flatten();
        let runner = match (&self.run, team) {
            (Some(command), _) => Runner::Program(Program::of_shell(command).with_own_folder(folder)),
            (None, Some(team)) => Runner::Team(team),
            (None, None)
                if let Some([first, second]) = teams.filter(|_| expects_teams).map(|teams| teams.roles) =>
            {
                return Err(format!("lacks {name}_{first} and {name}_{second}"));
            }
            (None, None) => Runner::Program(self.program().map_err(unfit)?.with_own_folder(folder)),
        };
        Ok(AgentSpec::new(name, name, runner, Some(&game_spec.agents)))
    }

    fn program(&self) -> Result<Program, String> {
        if let Some(file) = &self.program {
            return Program::from_file(file);
        }
        let (folder, release) = (&self.folder, self.folder.join("target/release"));
        let has_run = files_in(folder)?.iter().any(|file| file.file_stem().is_some_and(|stem| stem == "run"));
        let advice = format!("say which with run = \"...\" in a {MANIFEST}");
        if release.is_dir() && !has_run {
            return Program::from_folder_or(&release, &advice);
        }
        Program::from_folder_or(folder, &advice).or_else(|why| {
            let mut java = Program::installed("java");
            java.arguments = ["-cp", ".", &main_class(folder).ok_or(why)?].map(Into::into).into();
            Ok(java)
        })
    }
}

fn no_program(folder: &Path) -> String {
    let files = files_under(folder);
    let found = if files.is_empty() { String::new() } else { format!(", only {}", name_list(&files)) };
    format!(
        "holds no program{found}; expected run, agent.py, agent.js, a jar, a Makefile, a Cargo.toml, source files or a {MANIFEST}"
    )
}

pub fn is_source(file: &Path) -> bool {
    has_extension(file, &COMPILERS.map(|(end, _)| end))
}

/// Whether a file is a program, a part of one, or says how one is built.
pub fn is_code(file: &Path) -> bool {
    let mut names = BUILD_FILES.iter().map(|(name, _)| *name).chain([MANIFEST, "run"]);
    names.any(|name| file.ends_with(name))
        || is_source(file)
        || has_extension(file, &["h", "hpp"])
        || interpreter_for(file).is_some()
        // A file's name alone must not be looked up in the working folder.
        || file.is_absolute() && looks_runnable(file)
}

fn is_script(file: &Path) -> bool {
    let mut head = [0; 2];
    fs::File::open(file).and_then(|mut file| file.read_exact(&mut head)).is_ok() && &head == b"#!"
}

pub fn has_team(folder: &Path, game_spec: &GameSpec) -> bool {
    game_spec
        .agents
        .teams
        .is_some_and(|teams| folder.is_dir() && !matches!(Team::find(folder, "", teams), Ok(None)))
}

fn read_manifest(file: &Path) -> Result<Manifest, String> {
    let text = read_text(file, 1).map_err(|why| format!("has a manifest that cannot be used: {why}"))?;
    // Text that was copied from a web page may have no-break spaces.
    toml::from_str(&text.replace('\u{a0}', " ")).map_err(|error| {
        let line = line_number(&text, error.span().map_or(0, |span| span.start));
        format!("has a mistake in {MANIFEST} line {line}: {}", error.message())
    })
}

/// The class with a `main`, with its package; `Agent` or `Main` if there are several.
fn main_class(folder: &Path) -> Option<String> {
    let java = Recipe::sources_in(folder).into_iter().filter(|file| has_extension(file, &["java"]));
    let mains = java
        .filter_map(|file| Some((read_text(&file, 4).ok().filter(|text| text.contains("void main"))?, file)));
    let (text, file) = mains.min_by_key(|(_, file)| !is_usual(file))?;
    let package = text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
    let class =
        package.map(str::trim).into_iter().chain(file.file_stem()?.to_str()).collect::<Vec<_>>().join(".");
    Some(class).filter(|class| !class.starts_with(['-', '@']))
}
