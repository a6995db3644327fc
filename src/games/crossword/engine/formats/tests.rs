//! Each format reads back what was written, and refuses what is damaged.

use super::graph::Node;
use super::kwg::GraphKind;
use super::*;
use crate::games::crossword::engine::library::{read_leaves, read_words};
use crate::games::crossword::engine::testing::random_leaves;
use crate::games::crossword::engine::{Alphabet, Leaves, Lexicon, Rack, Words};
use crate::util::random::Random;

fn alphabet() -> Alphabet {
    Alphabet::parse("?,?,2,0,0\nA,a,9,1,1\nB,b,2,3,0\nL·L,l·l,1,10,0\nT,t,6,1,0").unwrap()
}

fn words(text: &str) -> Words {
    Words::parse(&text.replace(' ', "\n"), &alphabet()).unwrap()
}

fn seeded_words(random: &mut Random) -> Words {
    let mut words = Words::default();
    for _ in 0..60 {
        words.push(&Vec::from_iter((0..2 + random.below(6)).map(|_| 1 + random.below(4) as u8)));
    }
    words
}

fn values(leaves: &Leaves) -> Vec<i32> {
    let mut values = Vec::new();
    alphabet().each_rack(6, &mut |leave| values.push(leaves.value(leave)));
    values
}

fn bytes_of(nodes: impl IntoIterator<Item = Node>) -> Vec<u8> {
    nodes.into_iter().flat_map(|node| node.0.to_le_bytes()).collect()
}

#[test]
fn words_come_back_from_each_kind_of_file() {
    for seed in 0..20 {
        let words = seeded_words(&mut Random::new(seed));
        let graphs = [GraphKind::Both, GraphKind::Dawg, GraphKind::Gaddag]
            .map(|kind| kwg::write(&words, kind).unwrap());
        for bytes in graphs.into_iter().chain([word_map::write(&Lexicon::new(&words), &alphabet())]) {
            assert_eq!(read_words(&bytes, &alphabet()).unwrap().sorted(), words.sorted());
        }
    }
    let anagrams = kwg::write(&words("TAB BAT AT"), GraphKind::Anagrams).unwrap();
    assert_eq!(read_words(&anagrams, &alphabet()).unwrap(), words("AT ABT"));
}

#[test]
fn a_gaddag_holds_each_reversed_start_and_then_the_rest() {
    let (bytes, mut paths) = (kwg::write(&words("BAT"), GraphKind::Gaddag).unwrap(), Vec::new());
    let mut keep = |path: &[u8]| {
        paths.push(alphabet().spell(path));
        Ok(())
    };
    graph::Graph::read(&bytes, &alphabet()).unwrap().each_word(1, 0, &mut keep).unwrap();
    assert_eq!(paths, ["AB?T", "B?AT", "TAB"]);
}

#[test]
fn equal_lists_and_tails_of_lists_are_written_once() {
    // The nodes are two roots, the list A B T, and the list B T, whose tail also serves after a T.
    assert_eq!(kwg::write(&words("AB AT BB BT TT"), GraphKind::Dawg).unwrap().len(), 4 * 7);
}

#[test]
fn leaves_come_back_from_each_kind_of_file() {
    let (alphabet, leaves) = (alphabet(), random_leaves(&alphabet(), &mut Random::new(1)));
    let read = |bytes: &[u8]| values(&read_leaves(bytes, &alphabet).unwrap());
    assert_eq!(read(&klv::write(&leaves, &alphabet, klv::Version::Klv2)), values(&leaves));
    assert_eq!(read(leave_csv::write(&leaves, &alphabet).as_bytes()), values(&leaves));
    let coarse = read(&klv::write(&leaves, &alphabet, klv::Version::Klv));
    assert!(coarse.iter().zip(values(&leaves)).all(|(coarse, exact)| (coarse - exact).abs() <= 2));
}

#[test]
fn a_leave_table_reads_the_same_from_a_spreadsheet() {
    let read = |text: &str| read_leaves(text.as_bytes(), &alphabet());
    let clean = read("?A,27.5\nBT,-3\n").unwrap();
    assert_eq!(clean.value(Rack::parse("?A", &alphabet()).unwrap()), 27_500);
    for text in [
        "\u{feff}a?,27.5\r\n\r\ntb,-3\r\nBT,-3.0\r\n",
        "sep=;\nLeave;Value\n?A;27,5;\n;;\nBT;\u{2212}3",
        "\"?A\",\"27,5\"\n\"BT\", \"-3\"",
    ] {
        assert_eq!(values(&read(text).unwrap()), values(&clean), "{text}");
    }
    for (text, fault) in [
        ("AB,1\n\nBA,2", "line 3: AB has another value on line 1"),
        ("AB,NaN", "line 1: expected a value"),
        ("AB,27,5", "line 1: expected a leave and its value"),
        ("AAAAAAA,1", "line 1: `AAAAAAA` is a full rack"),
        ("", "it holds no leave"),
    ] {
        assert!(read(text).err().unwrap().starts_with(fault), "{text}");
    }
}

#[test]
fn text_in_utf_16_is_not_taken_for_a_graph() {
    let bytes: Vec<_> = "\u{feff}AA\r\nAB\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_words(&bytes, &alphabet()).unwrap(), words("AA AB"));
    assert!(read_words(&bytes[2..], &alphabet()).unwrap_err().contains("save it as UTF-8"));
}

#[test]
fn a_looping_exploding_or_foreign_graph_is_refused_with_its_reason() {
    // Each layer doubles the number of paths.
    let layered = |layers: u32, ends_word: bool| {
        let next = move |layer| if layer == layers { 0 } else { 2 + 2 * layer };
        (1..=layers)
            .flat_map(move |layer| [1, 2].map(|tile| Node::new(tile, ends_word, tile == 2, next(layer))))
    };
    let dawg = |nodes: Vec<Node>| bytes_of([Node::root(2), Node::root(0)].into_iter().chain(nodes));
    let (last, looping) = (Node::new(1, true, true, 0), Node::new(1, true, true, 3));
    for (bytes, reason) in [
        (dawg(vec![looping, looping]), "loops"),
        (bytes_of([Node::root(2), Node::root(3), last, looping]), "loops"),
        (dawg(layered(60, true).collect()), "more than the limit"),
        (dawg(layered(60, false).collect()), "more than the limit"),
        (dawg(layered(100_000, true).collect()), "more than 64 tiles"),
        (dawg(vec![Node::new(5, true, true, 0)]), "has tile 5"),
        (dawg(vec![Node::new(2, true, false, 0), last]), "out of order"),
        (dawg(vec![Node::new(0, true, true, 0)]), "has a blank"),
    ] {
        let why = read_words(&bytes, &alphabet()).unwrap_err();
        assert!(why.contains(reason), "{why}");
    }
}

#[test]
fn padding_between_lists_is_passed_over() {
    let (pad, first, second) = (Node(0), Node::new(1, false, true, 7), Node::new(4, true, true, 0));
    let bytes = bytes_of([Node::root(4), Node::root(0), pad, pad, first, pad, pad, second]);
    assert_eq!(read_words(&bytes, &alphabet()).unwrap(), words("AT"));
}

#[test]
fn a_word_map_knows_its_letters_and_its_version() {
    let mut bytes = word_map::write(&Lexicon::new(&words("AT")), &alphabet());
    assert!(read_words(&bytes, &Alphabet::english()).unwrap_err().contains("AB[L·L]T"));
    bytes["matchhall wordmap ".len()] = b'2';
    assert!(read_words(&bytes, &alphabet()).unwrap_err().contains("version `2`"));
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_a_mangled_one_never_panics() {
    let (alphabet, mut random) = (alphabet(), Random::new(3));
    let (words, leaves) = (seeded_words(&mut random), random_leaves(&alphabet, &mut random));
    let as_words = |bytes: &[u8]| read_words(bytes, &alphabet).map(|words| drop(Lexicon::new(&words)));
    let as_leaves = |bytes: &[u8]| read_leaves(bytes, &alphabet).map(drop);
    let mut try_out = |bytes: Vec<u8>, read: &dyn Fn(&[u8]) -> Result<(), String>| {
        let mut refused = 0;
        for _ in 0..300 {
            let mut mangled = bytes.clone();
            for _ in 0..1 + random.below(3) {
                mangled[random.below(bytes.len())] ^= 1 << random.below(8);
            }
            refused += usize::from(read(&mangled).is_err());
            assert!(read(&bytes[..random.below(bytes.len())]).is_err());
        }
        assert!(refused > 50, "{refused}");
    };
    try_out(kwg::write(&words, GraphKind::Both).unwrap(), &as_words);
    try_out(kwg::write(&words, GraphKind::Gaddag).unwrap(), &as_words);
    try_out(word_map::write(&Lexicon::new(&words), &alphabet), &as_words);
    try_out(klv::write(&leaves, &alphabet, klv::Version::Klv), &as_leaves);
}
