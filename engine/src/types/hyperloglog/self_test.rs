//! What PFSELFTEST checks. It is small enough not to hold up a page.

use super::{EMPTY, Editor, HyperLogLog, Observation, REGISTERS, Registers, dense};
use crate::random::Random;
use crate::types::Sds;

/// Says what is wrong, if anything.
pub fn run(random: &mut Random, sparse_limit: usize) -> Result<(), &'static str> {
    if !(0..4).all(|_| registers_keep_their_values(random)) {
        return Err("a register lost its value");
    }
    let salt = random.bits();
    let (mut growing, mut dense) = (Sds::from(EMPTY.to_vec()), Sds::from(EMPTY.to_vec()));
    let mut added = 0;
    for size in [1, 10, 100, 1_000, 10_000, 100_000] {
        let [growing, dense] = [(&mut growing, sparse_limit), (&mut dense, 0)].map(|(text, limit)| {
            let mut editor = Editor::new(text, limit)?;
            for nth in added..size {
                editor.observe(Observation::of(&(salt ^ nth).to_le_bytes())).ok()?;
            }
            HyperLogLog::new(text)?.count().ok()
        });
        added = size;
        let count = growing.filter(|_| growing == dense).ok_or("the sparse and dense encodings disagree")?;
        // Six standard errors, and room for a few elements of a small set to share registers.
        if count.abs_diff(size as i64) > size / 20 + 3 {
            return Err("a count is too far from the truth");
        }
    }
    Ok(())
}

/// Writing one by one and all at once must give the same bytes, and so must both ways of reading them.
fn registers_keep_their_values(random: &mut Random) -> bool {
    let values: [u8; REGISTERS] = std::array::from_fn(|_| random.below(64) as u8);
    let (mut singly, mut together, mut merged) = ([0; dense::SIZE], [0; dense::SIZE], Registers::default());
    values.iter().enumerate().for_each(|(index, &value)| _ = dense::raise(&mut singly, Observation { index, value }));
    dense::pack(&values, &mut together);
    dense::merge(&singly, &mut merged.0);
    singly == together && merged.0 == values && (0..REGISTERS).all(|index| dense::get(&singly, index) == values[index])
}
