//! Plays a case on the real server and on ours: what to send, what to leave out, and which keys to look at.

use super::generate::{Command, Step, command};
use super::leeway::{self, has, name};
use super::referee::{self, Pace, Referee, Role, Verdict};
use super::subjects::{self, FAMILIES, Family, Subject, THRESHOLDS};
use super::words::{FUTURE_SECONDS, MEMBERS, NO_ANSWER, question};
use crate::harness::Arrivals;
use glasskey_engine::table::flags;
use glasskey_protocol::resp::Value;
use std::collections::{BTreeMap, BTreeSet};

const PROBE: &str = "probe";
pub const LAPSE_MS: u32 = 3;
const MERGES_SETS: &[&str] = &["sunionstore", "sdiffstore"];

pub struct Duel<'a> {
    referee: Referee<'a>,
    sent: Vec<Step>,
    databases: usize,
    queued: BTreeMap<&'static str, Vec<Command>>,
    /// The keys that may hold another family's type. The rest can be read without first asking what they are.
    strays: BTreeSet<&'static str>,
}

impl<'a> Duel<'a> {
    pub fn new(referee: Referee<'a>) -> Self {
        let (sent, queued, strays) = Default::default();
        Duel { referee, sent, databases: 1, queued, strays }
    }

    /// Returns the steps as they were sent, without those that could not be compared.
    pub fn play(mut self, steps: &[Step]) -> Verdict<Vec<Step>> {
        self.reset()?;

        for step in steps {
            match step {
                Step::Send(client, args) => self.step(client, args)?,
                Step::Lapse(args) => {
                    self.sent.push(step.clone());
                    self.referee.culprit = name(args);
                    self.referee.post(
                        "clock",
                        Role::Aside,
                        vec![command("DEBUG SET-ACTIVE-EXPIRE 0"), args.clone()],
                    )?;
                    self.referee.wait(LAPSE_MS)?;
                }
            }
        }
        self.referee.culprit = "the final data";
        self.strays.extend(subjects::all_keys());
        self.probe(&subjects::all_keys().collect::<Vec<_>>())?;
        self.referee.post(PROBE, Role::Probe, ["SELECT 1", "KEYS *", "SELECT 0", "KEYS *"].map(command).into())?;
        self.referee.end()?;
        Ok(self.sent)
    }

    fn reset(&mut self) -> Verdict {
        let defaults: Vec<_> = THRESHOLDS.iter().flat_map(|(name, values)| [*name, values[0]]).collect();
        // The space at the end makes the last value an empty word.
        let settings = format!("CONFIG SET {} notify-keyspace-events ", defaults.join(" "));
        self.referee.post(PROBE, Role::Probe, vec![command("FLUSHALL"), command(&settings)])
    }

    fn step(&mut self, client: &'static str, args: &Command) -> Verdict {
        self.referee.release(client)?;
        let args = &args.iter().map(|word| self.resolve(word)).collect::<Verdict<Command>>()?;
        // Redis 8.8 can leave a failed AUTH's error out of EXEC's reply, and several channels overfill it.
        let miscounts = has(args, "AUTH") || name(args).ends_with("subscribe") && args.len() != 2;
        let garbles_exec = miscounts && self.queued.contains_key(client);
        if garbles_exec
            || is_answered_twice(args)
            || self.ranges_mixed_scores_by_member(client, args)?
            || self.takes_id_from_clock(client, args)?
        {
            return Ok(());
        }
        if leeway::visits_keys_by_chance(args) {
            self.probe(&subjects::all_keys().collect::<Vec<_>>())?;
        }
        self.sent.push(Step::Send(client, args.clone()));
        let culprit = name(args);
        self.referee.culprit = culprit;
        if ["select", "move", "copy", "swapdb"].contains(&culprit) {
            self.databases = 2;
        }
        let mut touched: Vec<_> = subjects::keys_in(args).collect();
        self.note_strays(subjects::called(args), &touched);
        let [real, ours] = self.say(client, Role::Step, args)?;
        let is_queued = referee::reply(&real).is_some_and(referee::is_queued);
        if is_queued {
            self.queued.entry(client).or_default().push(args.clone());
        }
        if culprit == "multi" && args.len() == 1 {
            self.queued.entry(client).or_default();
        }
        if real.closed || ["exec", "discard", "reset"].contains(&culprit) && args.len() == 1 {
            touched.extend(self.queued.remove(client).iter().flatten().flat_map(|args| subjects::keys_in(args)));
        }
        if real != ours && picks_at_random(culprit) {
            self.check_picks(client, args, &real, &ours)?;
        }
        let after = |word| args.windows(2).rfind(|pair| pair[0].eq_ignore_ascii_case(word)).map(|pair| &pair[1]);
        // A key whose content was left to chance cannot be compared from here on.
        let left_to_chance = match culprit {
            "spop" if is_queued || real != ours => args.get(1),
            // With intsets smaller than listpacks, the encoding depends on whether integers come out of a table first.
            _ if MERGES_SETS.contains(&culprit)
                && (self.referee.scrambled || is_queued)
                && self.has_small_intsets() =>
            {
                args.get(1)
            }
            "sort" if leeway::sorts_by_chance(args, self.referee.scrambled || is_queued) => after(b"STORE"),
            // The last bit of a distance is up to the C library.
            "geosearchstore" if has(args, "STOREDIST") => args.get(1),
            "georadius" | "georadiusbymember" => after(b"STOREDIST"),
            _ => None,
        };
        if let Some(key) = left_to_chance {
            let length = match culprit {
                "sort" => "LLEN",
                _ if culprit.starts_with("geo") => "ZCARD",
                _ => "SCARD",
            };
            for verb in [length, "DEL"] {
                let args = vec![verb.into(), key.clone()];
                self.say(client, Role::Aside, &args)?;
                self.queued.entry(client).and_modify(|queue| queue.push(args));
            }
        }
        if is_queued { Ok(()) } else { self.probe(&touched) }
    }

    fn has_small_intsets(&self) -> bool {
        self.sent.iter().any(|step| matches!(step, Step::Send(_, args) if has(args, "set-max-intset-entries")))
    }

    fn resolve(&mut self, word: &[u8]) -> Verdict<Vec<u8>> {
        let Some(question) = question(word) else { return Ok(word.into()) };
        let [real, _] = self.referee.ask("oracle", Role::Aside, vec![question])?;
        Ok(real.values[0].bytes().unwrap_or(NO_ANSWER).into())
    }

    /// XADD's `*` is the same on both servers only if the stream's last ID is ahead of their clocks.
    fn takes_id_from_clock(&mut self, client: &str, args: &Command) -> Verdict<bool> {
        if name(args) != "xadd" || !has(args, "*") {
            return Ok(false);
        }
        let question = vec!["XINFO".into(), "STREAM".into(), args[1].clone()];
        let [real, _] = self.exchange(PROBE, &[command("SELECT 0"), question])?;
        let last_id = real.values[1].items().get(7).and_then(Value::bytes).unwrap_or_default();
        let is_ahead = last_id.starts_with(FUTURE_SECONDS.to_string().as_bytes());
        Ok(!is_ahead || self.databases > 1 || self.queued.contains_key(client))
    }

    /// Such a range depends on the levels of the skiplist.
    fn ranges_mixed_scores_by_member(&mut self, client: &str, args: &Command) -> Verdict<bool> {
        if !name(args).contains("lex") && !has(args, "BYLEX") || name(args) == "delex" {
            return Ok(false);
        }
        let mut mixed = self.queued.contains_key(client);
        for key in subjects::keys_in(args) {
            for database in 0..self.databases {
                let questions = [format!("SELECT {database}"), format!("ZRANGE {key} 0 -1 WITHSCORES")];
                let [real, _] = self.exchange(PROBE, &questions.map(|line| command(&line)))?;
                let scores: BTreeSet<_> = real.values[1].items().iter().skip(1).step_by(2).collect();
                mixed |= scores.len() > 1;
            }
        }
        Ok(mixed)
    }

    /// Random picks must come from the key, and repeat only if the count is negative.
    fn check_picks(&mut self, client: &'static str, args: &Command, real: &Arrivals, ours: &Arrivals) -> Verdict {
        let Some(family) = subjects::called(args).and_then(|subject| subject.family()) else { return Ok(()) };
        let (picked, known) = (strings(&ours.values), strings(&real.values));
        let is_new = picked.iter().any(|pick| !known.contains(pick));
        let rest = is_new.then(|| self.referee.real.call(client, &fill_in(family.reads[0], &args[1])));
        let rest = strings(rest.as_slice());
        let members: Vec<_> = picked.iter().step_by(if args.len() > 3 { 2 } else { 1 }).collect();
        let may_repeat = args.get(2).is_some_and(|count| count.starts_with(b"-"));
        let is_distinct = members.iter().collect::<BTreeSet<_>>().len() == members.len();
        if (may_repeat || is_distinct) && picked.iter().all(|pick| known.contains(pick) || rest.contains(pick)) {
            return Ok(());
        }
        Err(self.referee.failure("picked a member twice, or one that is not there", client, real, ours))
    }

    fn note_strays(&mut self, subject: Option<&Subject>, keys: &[&'static str]) {
        match subject.filter(|subject| subject.row.is(flags::WRITE)) {
            Some(subject) if subject.row.name == "swapdb" => self.strays.extend(subjects::all_keys()),
            Some(subject) => {
                let own = subject.family().map(|family| family.type_name);
                self.strays.extend(keys.iter().filter(|key| own != Some(Family::of(key).type_name)));
            }
            None => {}
        }
    }

    /// Compares the type, encoding, expiry and content of these keys.
    fn probe(&mut self, keys: &[&'static str]) -> Verdict {
        if keys.is_empty() {
            return Ok(());
        }
        let prober = self.prober();
        let (strays, homely): (Vec<_>, Vec<_>) = keys.iter().partition(|key| self.strays.contains(*key));
        let mut astray = BTreeSet::new();
        for database in 0..self.databases {
            let mut commands = Vec::from_iter((self.databases > 1).then(|| command(&format!("SELECT {database}"))));
            commands.extend(describe(&homely));
            commands.extend(homely.iter().flat_map(|key| reads(Family::of(key).type_name.as_bytes(), key)));
            self.referee.post(prober, Role::Probe, commands)?;
            if !strays.is_empty() {
                let [real, _] = self.referee.ask(prober, Role::Probe, describe(&strays))?;
                self.referee.post(prober, Role::Probe, read(&strays, &real.values))?;
                let is_astray = |(key, answers): &(&&str, &[Value])| {
                    ["none", Family::of(key).type_name].iter().all(|name| answers[0].bytes() != Some(name.as_bytes()))
                };
                astray.extend(strays.iter().zip(real.values.chunks(3)).filter(is_astray).map(|(key, _)| *key));
            }
        }
        // A command that is blocked or queued has yet to write.
        if self.referee.blocked.is_empty() && self.queued.is_empty() {
            self.strays.retain(|key| !strays.contains(key) || astray.contains(key));
        }
        Ok(())
    }

    /// The client that spoke last saves a round trip, if it is free to run the probes.
    fn prober(&self) -> &'static str {
        let client = self.referee.speaker;
        let is_busy = self.queued.contains_key(client) || self.referee.blocked.contains(client);
        let is_free = !is_busy && !self.referee.subscribers.contains(client) && self.databases == 1;
        if is_free && self.referee.pace == Pace::Pipelined { client } else { PROBE }
    }

    /// Returns what the client got from each server, or nothing if the rest of the case does not depend on that.
    fn say(&mut self, client: &'static str, role: Role, args: &Command) -> Verdict<[Arrivals; 2]> {
        let (name, queue) = (name(args), self.queued.get(client));
        let runs = queue.filter(|_| name == "exec").map_or(&[][..], Vec::as_slice);
        if name.ends_with("subscribe") {
            self.referee.subscribers.insert(client);
        }
        let may_block = queue.is_none() && referee::may_block(args);
        // Redis 8.8 drops a failed AUTH's error if earlier replies are still unsent.
        let must_be_alone = name == "quit" || name.starts_with("client|") || has(args, "AUTH");
        let is_unruly =
            may_block || must_be_alone || self.referee.subscribers.contains(client) || leeway::shuffles_messages(args);
        if is_unruly || !runs.is_empty() || self.referee.pace == Pace::Stepwise {
            self.referee.observe(client, role, args, runs)
        } else if queue.is_some() && name != "exec" || picks_at_random(name) || MERGES_SETS.contains(&name) {
            self.referee.ask(client, role, vec![args.clone()])
        } else {
            self.referee.post(client, role, vec![args.clone()]).map(|()| Default::default())
        }
    }

    /// Asks both servers something that the next step depends on.
    fn exchange(&mut self, client: &'static str, commands: &[Command]) -> Verdict<[Arrivals; 2]> {
        self.referee.ask(client, Role::Probe, commands.into())
    }
}

/// Redis 8.8 replies with the old value, and then again with an error, when SET has GET and a malformed digest.
fn is_answered_twice(args: &Command) -> bool {
    let is_digest_test = |word: &[u8]| word.eq_ignore_ascii_case(b"IFDEQ") || word.eq_ignore_ascii_case(b"IFDNE");
    name(args) == "set"
        && has(args, "GET")
        && args.windows(2).any(|pair| is_digest_test(&pair[0]) && pair[1].len() != 16)
}

fn picks_at_random(name: &str) -> bool {
    name.contains("rand") || name == "spop"
}

/// The first questions about each key.
pub fn describe(keys: &[&str]) -> Vec<Command> {
    let about = |key| ["TYPE $key", "OBJECT ENCODING $key", "PEXPIRETIME $key"].map(|line| fill_in(line, key));
    keys.iter().flat_map(|key| about(key.as_bytes())).collect()
}

/// The commands that show each key's content, given the answers to [`describe`].
pub fn read(keys: &[&str], described: &[Value]) -> Vec<Command> {
    let typed = keys.iter().zip(described.chunks(3));
    typed.flat_map(|(key, answers)| reads(answers[0].bytes().unwrap_or_default(), key)).collect()
}

fn reads(type_name: &[u8], key: &str) -> impl Iterator<Item = Command> {
    let families = FAMILIES.iter().filter(move |family| family.type_name.as_bytes() == type_name);
    families.flat_map(|family| family.reads).map(|template| fill_in(template, key.as_bytes()))
}

fn fill_in(template: &str, key: &[u8]) -> Command {
    let mut args = Vec::new();
    for word in template.split(' ') {
        match word {
            "$key" => args.push(key.into()),
            "$members" => args.extend(command(&format!("{} {MEMBERS}", MEMBERS.split(' ').count()))),
            _ => args.push(word.into()),
        }
    }
    args
}

fn strings(values: &[Value]) -> Vec<&[u8]> {
    fn within(value: &Value) -> Vec<&[u8]> {
        match value {
            Value::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).filter_map(Value::bytes).collect(),
            _ => value.bytes().map_or_else(|| strings(value.items()), |bytes| vec![bytes]),
        }
    }
    values.iter().flat_map(within).collect()
}
