//! A setup that has been read. Its word map is costly, so a process keeps one, and builds it at its first use.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Challenge, packing};
use crate::games::crossword::engine::{Alphabet, Layout, Leaves, Lexicon, Player, Ruleset, Variant, Words};
use crate::util::{digest, lock};

/// As many as a server can host events.
const KEPT_LIMIT: usize = 64;

/// The most recently used edition comes last.
static KEPT: Mutex<VecDeque<Arc<Edition>>> = Mutex::new(VecDeque::new());
static ENGLISH_LEAVES: LazyLock<Arc<Leaves>> = LazyLock::new(|| Arc::new(Leaves::built_in()));
static BUILT_IN_LEXICON: LazyLock<Arc<Lexicon>> =
    LazyLock::new(|| Arc::new(Lexicon::new(&Words::built_in())));

/// A setup as it is stored. Nothing in it is secret.
#[derive(Serialize, Deserialize)]
pub struct Definition {
    pub tiles: String,
    pub layout: String,
    pub variant: Variant,
    pub bingo: i32,
    pub challenge: Challenge,
    pub has_paired_bags: bool,
    /// Packed, unless they are the built-in ones.
    pub words: Option<String>,
    /// What the organiser's own tiles and layout are called.
    #[serde(default)]
    pub names: [Option<String>; 2],
}

pub struct Edition {
    pub(super) definition: Definition,
    pub(super) alphabet: Arc<Alphabet>,
    layout: Arc<Layout>,
    /// Three lines, for the protocol: a position in CGP to practise on, the definition's digest, and the definition.
    pub(super) briefing: Arc<str>,
    rules: OnceLock<Ruleset>,
    leaves: OnceLock<Arc<Leaves>>,
}

impl Edition {
    pub fn load(definition: &str) -> Result<Arc<Self>, String> {
        let mut kept = lock(&KEPT);
        let known = kept.iter().position(|edition| edition.line(2) == definition);
        let edition = match known.and_then(|place| kept.remove(place)) {
            Some(edition) => edition,
            None => Arc::new(Self::read(definition).map_err(|why| format!("the setup is damaged: {why}"))?),
        };
        if kept.len() == KEPT_LIMIT {
            kept.pop_front();
        }
        kept.push_back(edition.clone());
        Ok(edition)
    }

    /// The one whose definition has this digest, if this process has read it.
    pub fn recall(digest: &str) -> Option<Arc<Self>> {
        lock(&KEPT).iter().find(|edition| edition.line(1) == digest).cloned()
    }

    fn line(&self, number: usize) -> &str {
        self.briefing.splitn(3, '\n').nth(number).unwrap_or_default()
    }

    fn read(text: &str) -> Result<Self, String> {
        let definition: Definition = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let (alphabet, layout) = (Alphabet::parse(&definition.tiles)?, Layout::parse(&definition.layout)?);
        if !definition
            .words
            .as_ref()
            .map_or(alphabet.is_a_to_z(), |words| packing::is_sound(words, &alphabet))
        {
            return Err("its words are not spelt with its tiles".to_owned());
        }
        let board = vec![layout.size[1].to_string(); layout.size[0]].join("/");
        let tile = alphabet.letters().rfind(|&letter| alphabet.count(letter) > 0);
        let briefing =
            format!("{board} {}/ 0/0 0\n{}\n{text}", alphabet.spell(tile.as_slice()), digest(text));
        Ok(Self {
            definition,
            alphabet: alphabet.into(),
            layout: layout.into(),
            briefing: briefing.into(),
            rules: OnceLock::new(),
            leaves: OnceLock::new(),
        })
    }

    /// What the tiles and the layout are called, if they were given.
    pub fn names(&self) -> [Option<&str>; 2] {
        self.definition.names.each_ref().map(Option::as_deref)
    }

    pub fn challenge(&self) -> Challenge {
        self.definition.challenge
    }

    pub fn rules(&self) -> &Ruleset {
        self.rules.get_or_init(|| Ruleset {
            alphabet: self.alphabet.clone(),
            layout: self.layout.clone(),
            lexicon: match &self.definition.words {
                Some(words) => Arc::new(Lexicon::new(&packing::unpack(words))),
                None => BUILT_IN_LEXICON.clone(),
            },
            variant: self.definition.variant,
            bingo: self.definition.bingo,
        })
    }

    /// Leaves of letters other than A to Z are all worth 0.
    pub fn leaves(&self) -> &Arc<Leaves> {
        self.leaves.get_or_init(|| match self.alphabet.is_a_to_z() {
            true => ENGLISH_LEAVES.clone(),
            false => Arc::new(Leaves::new(&self.alphabet)),
        })
    }

    pub fn player(&self) -> Player {
        Player { rules: self.rules().clone(), leaves: self.leaves().clone(), uses_equity: true }
    }
}
