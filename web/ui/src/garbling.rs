//! For the tests of what reads a visitor's text.

use glasskey_engine::random::Random;

/// `text` with a few characters cut, repeated or replaced by some of `alphabet`.
pub fn garbled(text: &str, alphabet: &str, random: &mut Random) -> String {
    let (mut text, alphabet): (Vec<char>, Vec<char>) = (text.chars().collect(), alphabet.chars().collect());
    for _ in 0..=random.below(3) {
        let start = random.below(text.len() + 1);
        let span = start..text.len().min(start + random.below(4));
        let with = match random.below(3) {
            0 => Vec::new(),
            1 => text[span.clone()].repeat(2),
            _ => vec![alphabet[random.below(alphabet.len())]],
        };
        text.splice(span, with);
    }
    text.into_iter().collect()
}

/// With less stack than the page has.
pub fn on_small_stack(work: fn()) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}
