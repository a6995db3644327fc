//! Feeds every parser of ours mangled copies of sound input. None may panic or hang.
//!
//! `cargo test` makes a short pass. `MATCHHALL_FUZZ=SEED,ROUNDS cargo test fuzz` makes another, of any length.

mod mutate;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::random::Random;
use super::text::decode;

const USUAL_ROUNDS: u64 = 2000;
/// For one input, without optimisation and on a busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Mangled input that was still accepted is mangled further, which reaches deeper than one step can.
const CORPUS_LIMIT: usize = 200;

/// `parse` says whether it took the input.
pub fn fuzz(samples: &[impl AsRef<[u8]>], mut parse: impl FnMut(&[u8]) -> bool + Send + 'static) {
    let setting = std::env::var("MATCHHALL_FUZZ").unwrap_or(format!("1,{USUAL_ROUNDS}"));
    let numbers: Vec<u64> = setting.split(',').filter_map(|number| number.parse().ok()).collect();
    let [seed, rounds] = numbers[..] else { panic!("expected MATCHHALL_FUZZ=SEED,ROUNDS") };
    let mut corpus: Vec<_> = samples.iter().map(|sample| sample.as_ref().to_vec()).collect();
    assert!(corpus.iter().all(|sample| parse(sample)), "a sample is not sound");
    let (tried, inputs) = channel();
    let fuzzer = std::thread::spawn(move || {
        let (mut random, samples) = (Random::new(seed), corpus.len());
        for _ in 0..rounds {
            let input = mutate::mutate(&corpus, &mut random);
            tried.send(input.clone()).unwrap();
            if catch_unwind(AssertUnwindSafe(|| parse(&input))).ok()? {
                corpus.push(input);
            }
            if corpus.len() > CORPUS_LIMIT {
                corpus.swap_remove(samples + random.below(CORPUS_LIMIT - samples));
            }
        }
        Some(())
    });
    let mut last = Vec::new();
    loop {
        match inputs.recv_timeout(TIME_LIMIT) {
            Ok(input) => last = input,
            Err(RecvTimeoutError::Timeout) => panic!("it hangs on b\"{}\"", last.escape_ascii()),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    assert!(fuzzer.join().unwrap().is_some(), "it panics on b\"{}\"", last.escape_ascii());
}

pub fn fuzz_text(samples: &[impl AsRef<[u8]>], mut parse: impl FnMut(&str) -> bool + Send + 'static) {
    fuzz(samples, move |bytes| parse(&decode(bytes).text));
}

#[test]
#[should_panic = "it panics on"]
fn the_fuzzer_finds_a_planted_fault() {
    fuzz_text(&["e2e4"], |text| text.is_empty() || !text[..1].is_empty());
}
