//! `convert`: writes a lexicon or leave values in another format.

use std::path::{Path, PathBuf};

use super::context::Job;
use super::files::write_whole;
use super::loader::find;
use super::settings::Settings;
use crate::games::crossword::engine::formats::kwg::GameSpec;
use crate::games::crossword::engine::formats::{klv, kwg, leave_csv, word_map};
use crate::games::crossword::engine::library::DataKind;
use crate::games::crossword::engine::{Alphabet, Leaves, Lexicon, RACK_SIZE, Words, library};
use crate::util::files::read_bytes;
use crate::util::text::{count, quote};

#[derive(Clone, Copy)]
enum Target {
    Words(WordsAs),
    Leaves(LeavesAs),
}

#[derive(Clone, Copy)]
enum WordsAs {
    Graph(GameSpec),
    Map,
    Text,
}

#[derive(Clone, Copy)]
enum LeavesAs {
    Klv,
    Csv,
    Packed,
}

/// Each with the extensions that a bare IN may have, the likeliest first, and the one that a bare OUT gets.
const TYPES: [(&str, &[&str], &str, Target); 11] = [
    ("text2kwg", TEXT, "kwg", Target::Words(WordsAs::Graph(GameSpec::Both))),
    ("text2dawg", TEXT, "kwg", Target::Words(WordsAs::Graph(GameSpec::Dawg))),
    ("text2gaddag", TEXT, "kwg", Target::Words(WordsAs::Graph(GameSpec::Gaddag))),
    ("text2kad", TEXT, "kad", Target::Words(WordsAs::Graph(GameSpec::Anagrams))),
    ("text2wordmap", TEXT, "wordmap", Target::Words(WordsAs::Map)),
    ("dawg2text", &["kwg", "kad"], "txt", Target::Words(WordsAs::Text)),
    ("gaddag2text", &["kwg"], "txt", Target::Words(WordsAs::Text)),
    ("wordmap2text", &["wordmap"], "txt", Target::Words(WordsAs::Text)),
    ("csv2klv", &["csv"], "klv2", Target::Leaves(LeavesAs::Klv)),
    ("klv2csv", KLV, "csv", Target::Leaves(LeavesAs::Csv)),
    ("klv2packed", KLV, "packed", Target::Leaves(LeavesAs::Packed)),
];
const TEXT: &[&str] = &["txt"];
const KLV: &[&str] = &["klv2", "klv"];

pub fn run(job: &mut Job<'_>, arguments: &[&str]) -> Result<(), String> {
    let types = TYPES.map(|(name, ..)| name).join(", ");
    let mut settings = job.settings.clone();
    let (name, input, output) = match *arguments {
        [name, input] => (name, input, None),
        // Later versions of MAGPIE take this in place of OUT.
        [name, input, tiles] if is_distribution(tiles, &settings) => {
            settings.set("ld", tiles)?;
            (name, input, None)
        }
        [name, input, output] => (name, input, Some(output)),
        _ => return Err(format!("expected convert TYPE IN [OUT], where TYPE is one of {types}")),
    };
    let known = TYPES.into_iter().find(|(known, ..)| known.eq_ignore_ascii_case(name));
    let (_, extensions, extension, target) =
        known.ok_or_else(|| format!("there is no conversion {}; there are {types}", quote(name)))?;
    let usual = if matches!(target, Target::Words(_)) { library::LEXICA } else { library::LEAVES };
    let source = ConvertInput::find(DataKind { extensions, ..usual }, input, &settings)?;
    let file = destination(output, &source, extension, &settings);
    if source.is(&file) {
        return Err(format!("{} is the input, and would be lost; give another OUT", file.display()));
    }
    let alphabet = job.kit.alphabet_for(input, &settings)?;
    let (bytes, contents) = match target {
        Target::Words(form) => {
            write_words(&source.read(&alphabet, library::read_words, Words::built_in)?, form, &alphabet)?
        }
        Target::Leaves(form) => {
            let leaves = source.read(&alphabet, library::read_leaves, Leaves::built_in)?;
            write_leaves(&leaves, form, &file, &alphabet)
        }
    };
    // A list that was written by hand has meanings and comments, which no conversion brings back.
    let is_text = matches!(target, Target::Words(WordsAs::Text) | Target::Leaves(LeavesAs::Csv));
    if is_text && output.is_none() && file.exists() && read_bytes(&file, usual.limit_mib)? != bytes {
        return Err(format!(
            "{} is there already; give it as OUT to replace it, or give another",
            file.display()
        ));
    }
    write_whole(&file, &bytes)?;
    job.say(&format!("wrote {}: {contents}, {}\n", file.display(), count(bytes.len(), "byte")))
}

fn is_distribution(name: &str, settings: &Settings) -> bool {
    let file = Path::new(library::TILES.folder).join(format!("{name}.csv"));
    let is_shelved = settings.folders.iter().any(|folder| folder.join(&file).is_file());
    name == library::ENGLISH || (is_shelved && !name.contains(std::path::is_separator))
}

enum ConvertInput {
    File { path: PathBuf, limit_mib: u64 },
    BuiltIn,
}

impl ConvertInput {
    fn find(shelf: DataKind, name: &str, settings: &Settings) -> Result<Self, String> {
        match find(shelf, name, settings) {
            Some(path) => Ok(Self::File { path, limit_mib: shelf.limit_mib }),
            None if name.eq_ignore_ascii_case(library::BUILT_IN_WORDS) => Ok(Self::BuiltIn),
            None => Err(shelf.missing(name, &settings.folders)),
        }
    }

    fn is(&self, file: &Path) -> bool {
        let Self::File { path, .. } = self else { return false };
        matches!((path.canonicalize(), file.canonicalize()), (Ok(a), Ok(b)) if a == b)
    }

    fn read<T>(
        &self,
        alphabet: &Alphabet,
        read: fn(&[u8], &Alphabet) -> Result<T, String>,
        built_in: fn() -> T,
    ) -> Result<T, String> {
        match self {
            Self::File { path, limit_mib } => read(&read_bytes(path, *limit_mib)?, alphabet)
                .map_err(|why| format!("{}: {why}", path.display())),
            Self::BuiltIn if alphabet.is_a_to_z() => Ok(built_in()),
            Self::BuiltIn => Err(format!("{} needs the letters A to Z", library::BUILT_IN_WORDS)),
        }
    }
}

/// With no `output`, it is beside the input. A bare name goes where it will be found by that name.
fn destination(output: Option<&str>, source: &ConvertInput, extension: &str, settings: &Settings) -> PathBuf {
    let name = match (output, source) {
        (Some(name), _) => Path::new(name),
        (None, ConvertInput::File { path, .. }) => return path.with_extension(extension),
        (None, ConvertInput::BuiltIn) => Path::new(library::BUILT_IN_WORDS),
    };
    if name.extension().is_some() {
        return name.to_owned();
    }
    let shelf = settings.folders.first().map(|folder| folder.join(library::LEXICA.folder));
    let home = shelf.filter(|shelf| shelf.is_dir() && name.components().count() == 1).unwrap_or_default();
    home.join(name).with_extension(extension)
}

fn write_words(words: &Words, form: WordsAs, alphabet: &Alphabet) -> Result<(Vec<u8>, String), String> {
    let sorted = words.sorted();
    let bytes = match form {
        WordsAs::Graph(kind) => kwg::write(words, kind)?,
        WordsAs::Map => word_map::write(&Lexicon::new(words), alphabet),
        WordsAs::Text => sorted.iter().map(|word| alphabet.spell(word) + "\n").collect::<String>().into(),
    };
    Ok((bytes, count(sorted.len(), "word")))
}

fn write_leaves(leaves: &Leaves, form: LeavesAs, file: &Path, alphabet: &Alphabet) -> (Vec<u8>, String) {
    let bytes = match form {
        LeavesAs::Klv if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("klv")) => {
            klv::write(leaves, alphabet, klv::Version::Klv)
        }
        LeavesAs::Klv => library::write_leaves(leaves, alphabet),
        LeavesAs::Csv => leave_csv::write(leaves, alphabet).into(),
        LeavesAs::Packed => leaves.pack(alphabet),
    };
    let mut all = 0;
    alphabet.each_rack(RACK_SIZE - 1, &mut |_| all += 1);
    (bytes, count(all, "leave"))
}
