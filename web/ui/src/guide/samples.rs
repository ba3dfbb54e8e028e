//! A small game's data, with something of every type, loaded by visible commands.

use super::Month;
use crate::console::{Desk, Job};
use crate::history::as_one_step;

const SINGLE_LINES: [&str; 15] = [
    "SET greeting 你好，世界",
    "SET stats:visits 1024",
    "SET session:7f3a ada EX 1800",
    r#"SET cache:shop '{"item":"lantern","price":30}' EX 86400"#,
    "HSET user:1 name Ada city London level 12",
    "HSET user:2 name 李雷 city 上海 level 9",
    "RPUSH queue:mail welcome:ada reset:bo digest:chen",
    "SADD tags puzzle co-op 像素风 strategy",
    "SADD lottery:numbers 3 11 19 27 42",
    "ZADD trending 41 lantern 87 compass 63 地图",
    "HSET cart:1 lantern 2 rope 1",
    "XADD events * player ada found lantern",
    "PFADD stats:players ada bo chen dara 李雷",
    "BF.MADD names:taken ada bo chen dara",
    "GEOADD shops -0.1276 51.5072 London 2.3522 48.8566 Paris 4.9041 52.3676 Amsterdam 4.3517 50.8503 Brussels",
];

/// Thirteen by twelve names: more than the 128 members that a sorted set keeps in a listpack.
const MOODS: [&str; 13] = ["red", "shy", "icy", "old", "sly", "big", "wry", "zen", "odd", "hot", "wee", "sky", "fab"];
const ANIMALS: [&str; 12] = ["fox", "owl", "elk", "yak", "bee", "cat", "emu", "koi", "ram", "ant", "bat", "eel"];

/// One command for each key, which is its second word. The inspector is left on the last.
fn lines(stamp: u32, days: u32) -> Vec<String> {
    let mut lines = Vec::from(SINGLE_LINES.map(String::from));
    // Day 1 is the first bit, and so the highest of the field.
    let signed_in = (1..=days).fold(0u32, |bits, day| bits << 1 | u32::from(day % 7 != 6 && day % 11 != 2));
    lines.push(format!("BITFIELD signin:ada:{stamp} SET u{days} 0 {signed_in}"));
    let mut leaderboard = String::from("ZADD leaderboard");
    for player in 0..MOODS.len() * ANIMALS.len() {
        let (mood, animal) = (MOODS[player % MOODS.len()], ANIMALS[player % ANIMALS.len()]);
        leaderboard += &format!(" {} {mood}-{animal}", 10 + player * 379 % 983);
    }
    lines.push(leaderboard);
    lines
}

pub fn load(desk: &Desk) {
    let month = Month::current().previous();
    as_one_step(desk, lines(month.stamp(), month.days()).into_iter().map(Job::Create).collect());
}

#[cfg(test)]
mod tests {
    use glasskey_protocol::words::arguments;
    use std::collections::BTreeSet;

    #[test]
    fn each_key_has_one_command_and_the_leaderboard_outgrows_a_listpack() {
        let commands: Vec<_> =
            super::lines(202_602, 28).iter().map(|line| arguments(line.as_bytes()).unwrap()).collect();
        assert_eq!(commands.iter().map(|args| &args[1]).collect::<BTreeSet<_>>().len(), commands.len());
        let members: BTreeSet<_> = commands.last().unwrap()[3..].iter().step_by(2).collect();
        assert!(members.len() > 128);
    }
}
