//! The starter agents that a game offers, which `matchhall new agent` writes.

use clap::ValueEnum;

/// A file that is built into the program: its path in the new folder, and its text.
pub type EmbeddedFile = (&'static str, &'static str);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    #[value(alias = "py", alias = "python3")]
    Python,
    Java,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "js", alias = "node")]
    Javascript,
    #[value(alias = "rs")]
    Rust,
}

impl Language {
    pub fn title(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::Java => "Java",
            Self::Cpp => "C++",
            Self::Javascript => "JavaScript",
            Self::Rust => "Rust",
        }
    }
}

pub struct Starter {
    pub language: Language,
    /// The first is the one to edit.
    pub files: &'static [EmbeddedFile],
    /// The command that builds it, in its folder.
    pub build: Option<&'static str>,
    /// What to give Matchhall as the agent, in that folder.
    pub agent: &'static str,
}

impl Starter {
    /// A starter whose main file has the usual name for its language, and is built in the usual way.
    pub const fn new(language: Language, files: &'static [EmbeddedFile]) -> Self {
        let (build, agent) = match language {
            Language::Python => (None, "agent.py"),
            Language::Javascript => (None, "agent.js"),
            Language::Java => (Some("javac Agent.java && jar cfe agent.jar Agent *.class"), "agent.jar"),
            Language::Cpp => (Some("g++ -O2 -o agent agent.cpp"), "./agent"),
            Language::Rust => (Some("rustc -O agent.rs"), "./agent"),
        };
        Self { language, files, build, agent }
    }
}

/// The text of a file in the `examples` folder. It is for use in a game's own `mod.rs`.
macro_rules! example {
    ($path:literal) => {
        include_str!(concat!("../../../examples/", $path))
    };
}
pub(super) use example;
