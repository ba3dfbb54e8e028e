//! Gives both servers a user with random rules, and asks them about generated commands without running any.

use super::generate::{self, Command, Step, command};
use super::subjects::{self, Subject};
use super::words::Words;
use crate::harness::Target;
use glasskey_engine::number::parse_int;
use glasskey_engine::random::Random;
use glasskey_engine::table::flags::acl;
use glasskey_protocol::format::{self, Options};
use glasskey_protocol::words;

fn rule(words: &mut Words, pool: &[&Subject]) -> String {
    let sign = words.pick(&["+", "+", "-"]);
    let (row, key) = (words.pick(pool).row, words.pick(&["s*", "l1", "*2", "[hz]?", "t*", "*"]));
    let kinds = [
        format!("{sign}@{}", words.pick(&acl::NAMES[..20])),
        format!("{sign}@{}", words.pick(&["all", "fast", "slow", "read", "write"])),
        format!("{sign}{}", words.pick(&[row.name, row.container().name])),
        format!("+{}|{}", row.container().name, words.pick(&["s1", "l1", "help"])),
        format!("{}~{key}", words.pick(&["%R", "%W", "%RW"])),
        format!("&{}", words.pick(&["a*", "?", "news"])),
        words.pick(&["resetkeys", "resetchannels", "clearselectors"]).to_string(),
    ];
    words.pick(&kinds).clone()
}

fn has_count(sent: &Command) -> bool {
    subjects::called(sent).is_some_and(|subject| subject.row.keys.iter().any(|run| run.counted))
}

/// Each question that the servers answered differently.
pub fn differences(seeds: std::ops::Range<u64>) -> Vec<String> {
    let mut servers = [Target::Redis.start(), Target::Native.start()];
    let pool: Vec<_> = subjects::subjects().iter().collect();
    let mut found = Vec::new();
    let mut ask = |question: Command| {
        let [real, ours] =
            servers.each_mut().map(|server| format::plain(&server.call("", &question), Options::default()));
        if real != ours {
            found.push(format!("> {}\n- {real:?}\n+ {ours:?}", words::join(&question)));
        }
    };
    for seed in seeds {
        let mut words = Words::new(Random::new(seed));
        ask(command("ACL SETUSER u reset +@all"));
        for _ in 0..12 {
            let (count, in_selector) = (*words.pick(&[1, 3, 5]), words.chance(20));
            let rules = (0..count).map(|_| rule(&mut words, &pool)).collect::<Vec<_>>().join(" ");
            ask(command(&if in_selector {
                format!("ACL SETUSER u ({rules})")
            } else {
                format!("ACL SETUSER u {rules}")
            }));
        }
        ask(command("ACL LIST"));
        for step in generate::case(seed, &pool, "") {
            let (Step::Send(_, sent) | Step::Lapse(sent)) = step;
            // Looking for keys, Redis reads a count such as "1\t" as 1, though the command itself would refuse it.
            if sent
                .iter()
                .any(|word| word.iter().take(2).any(u8::is_ascii_digit) && word[0] < b'A' && parse_int(word).is_none())
                && has_count(&sent)
            {
                continue;
            }
            ask([command("COMMAND GETKEYSANDFLAGS"), sent.clone()].concat());
            ask([command("ACL DRYRUN u"), sent].concat());
        }
    }
    found
}
