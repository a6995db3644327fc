//! The organiser's choices, and the files that they name.

use std::path::PathBuf;

use super::edition::Definition;
use super::{Challenge, packing};
use crate::base::text::one_line;
use crate::crossword::library::{self, Shelf};
use crate::crossword::{Alphabet, Layout, USUAL_BINGO, Variant};
use crate::games::{Files, Setup};

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Crossword: a word list or a KWG, or the name of one in data/lexica [default: the built-in list]
    #[arg(long, value_name = "NAME|FILE")]
    pub lexicon: Option<String>,
    /// Crossword: the letter distribution [default: english, or the lexicon's language]
    #[arg(long, value_name = "NAME|FILE")]
    tiles: Option<String>,
    /// Crossword: the board, such as standard21 [default: standard15]
    #[arg(long, value_name = "NAME|FILE")]
    layout: Option<String>,
    /// Crossword: which strings are words [default: classic]
    #[arg(long)]
    variant: Option<Variant>,
    /// Crossword: the bonus for playing seven tiles [default: 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(0..=1000), allow_negative_numbers = true)]
    bingo: Option<i32>,
    /// Crossword: what becomes of a phony [default: forfeit]
    #[arg(long, value_name = "RULE")]
    pub challenge: Option<Challenge>,
    /// Crossword: give both games of a pair one bag order, for engines that are trusted not to remember it
    #[arg(long)]
    paired_bags: bool,
    /// The folder in which the names are looked up, unless it is the working folder.
    #[arg(skip)]
    pub home: PathBuf,
}

impl Options {
    /// The flags that are given.
    pub fn flags(&self) -> [(&'static str, bool); 7] {
        [
            ("lexicon", self.lexicon.is_some()),
            ("tiles", self.tiles.is_some()),
            ("layout", self.layout.is_some()),
            ("variant", self.variant.is_some()),
            ("bingo", self.bingo.is_some()),
            ("challenge", self.challenge.is_some()),
            ("paired-bags", self.paired_bags),
        ]
    }

    /// It holds all that the files say, so that its games replay without them.
    pub fn setup(&self, files: Files) -> Result<Setup, String> {
        let lexicon = self.lexicon.as_deref().unwrap_or(library::BUILT_IN_WORDS);
        let tiles = self.tiles.as_deref().unwrap_or(library::language(lexicon));
        let layout = self.layout.as_deref().unwrap_or(library::USUAL_LAYOUT);
        let english = (tiles == library::ENGLISH).then(Alphabet::english);
        let alphabet = self.find(files, library::TILES, tiles, english, library::read_alphabet)?;
        let layout =
            self.find(files, library::LAYOUTS, layout, Layout::named(layout), library::read_layout)?;
        let built_in = lexicon.eq_ignore_ascii_case(library::BUILT_IN_WORDS).then_some(None);
        let words = self.find(files, library::LEXICA, lexicon, built_in, |bytes| {
            Ok(Some(packing::pack(&library::read_words(bytes, &alphabet)?)))
        })?;
        if words.is_none() && !alphabet.is_a_to_z() {
            return Err("the built-in word list needs the letters A to Z; give --lexicon too".to_owned());
        }
        let definition = Definition {
            tiles: alphabet.to_csv(),
            layout: layout.to_text(),
            variant: self.variant.unwrap_or_default(),
            bingo: self.bingo.unwrap_or(USUAL_BINGO),
            challenge: self.challenge.unwrap_or_default(),
            has_paired_bags: self.paired_bags,
            words,
            names: [&self.tiles, &self.layout].map(|name| Some(one_line(library::stem(name.as_ref()?), 40))),
        };
        let smog = if definition.variant == Variant::Wordsmog { " wordsmog" } else { "" };
        let definition = serde_json::to_string(&definition).map_err(|error| error.to_string())?;
        Ok(Setup { title: one_line(library::stem(lexicon), 40) + smog, definition })
    }

    /// What comes with the program goes first, so that a name means the same in any folder.
    fn find<T>(
        &self,
        files: Files,
        shelf: Shelf,
        name: &str,
        built_in: Option<T>,
        read: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, String> {
        if let Some(built_in) = built_in {
            return Ok(built_in);
        }
        let mut places = shelf.places(name, &["data".into()]).into_iter().map(|place| self.home.join(place));
        let file = places.find(|place| (files.is_file)(place));
        let file = file.ok_or_else(|| shelf.missing(name, &[self.home.join("data")]))?;
        read(&(files.bytes)(&file, shelf.limit_mib)?).map_err(|why| format!("{}: {why}", file.display()))
    }
}
