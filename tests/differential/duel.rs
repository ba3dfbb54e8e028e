//! Plays a case on the real server and on ours, comparing all that every client receives and every key touched.

use super::generate::{Command, LISTENER, Step, command};
use super::leeway::{self, Leeway, has, name};
use super::subjects::{self, FAMILIES, THRESHOLDS};
use super::words::{FUTURE_SECONDS, MEMBERS, NO_ANSWER, question};
use super::{Coverage, Failure, scripted};
use crate::harness::{Arrivals, Session, script};
use glasskey_engine::table::flags;
use glasskey_protocol::format;
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::transcript::CLOSED;
use glasskey_protocol::words::join;
use std::collections::{BTreeMap, BTreeSet};

const PROBE: &str = "probe";
pub const LAPSE_MS: u32 = 3;

type Verdict<T = ()> = Result<T, Box<Failure>>;

pub struct Duel<'a> {
    real: &'a mut Session,
    ours: &'a mut Session,
    coverage: &'a mut Coverage,
    /// What was sent, as a transcript without replies. Probes that agree are left out.
    log: &'a mut String,
    /// The command to blame for a difference.
    culprit: &'static str,
    sent: Vec<Step>,
    scrambled: bool,
    databases: usize,
    blocked: BTreeSet<&'static str>,
    queued: BTreeMap<&'static str, Vec<Command>>,
}

impl<'a> Duel<'a> {
    pub fn new(real: &'a mut Session, ours: &'a mut Session, coverage: &'a mut Coverage, log: &'a mut String) -> Self {
        let (sent, blocked, queued) = Default::default();
        Duel { real, ours, coverage, log, culprit: "", sent, scrambled: false, databases: 1, blocked, queued }
    }

    /// Returns the steps as they were sent, without those that could not be compared.
    pub fn play(mut self, steps: &[Step]) -> Verdict<Vec<Step>> {
        self.reset()?;

        for step in steps {
            match step {
                Step::Send(client, args) => self.step(client, args)?,
                Step::Lapse(args) => {
                    self.sent.push(step.clone());
                    self.culprit = name(args);
                    self.say("clock", &command("DEBUG SET-ACTIVE-EXPIRE 0"))?;
                    self.say("clock", args)?;
                    *self.log += &format!("@wait {LAPSE_MS}\n");
                    self.real.wait(LAPSE_MS);
                    self.ours.wait(LAPSE_MS);
                }
            }
        }
        self.culprit = "the final data";
        self.probe(&subjects::all_keys().collect::<Vec<_>>())?;
        self.exchange(PROBE, &["SELECT 1", "KEYS *", "SELECT 0", "KEYS *"].map(command))?;
        Ok(self.sent)
    }

    fn reset(&mut self) -> Verdict {
        for session in [&mut *self.real, &mut *self.ours] {
            session.clients().iter().for_each(|client| session.close(client));
        }
        let defaults: Vec<_> = THRESHOLDS.iter().flat_map(|(name, values)| [*name, values[0]]).collect();
        // The space at the end makes the last value an empty word.
        let settings = format!("CONFIG SET {} notify-keyspace-events ", defaults.join(" "));
        self.exchange(PROBE, &[command("FLUSHALL"), command(&settings)]).map(drop)
    }

    fn step(&mut self, client: &'static str, args: &Command) -> Verdict {
        if self.blocked.remove(client) {
            *self.log += &format!("@close {client}\n");
            self.real.close(client);
            self.ours.close(client);
        }
        let args = &args.iter().map(|word| self.resolve(word)).collect::<Verdict<Command>>()?;
        // Redis 8.8 can leave a failed AUTH's error out of EXEC's reply, and several channels overfill it.
        let miscounts = has(args, "AUTH") || name(args).ends_with("subscribe") && args.len() != 2;
        let garbles_exec = miscounts && self.queued.contains_key(client);
        if garbles_exec
            || self.ranges_mixed_scores_by_member(client, args)?
            || self.takes_id_from_clock(client, args)?
        {
            return Ok(());
        }
        if leeway::visits_keys_by_chance(args) {
            self.probe(&subjects::all_keys().collect::<Vec<_>>())?;
        }
        self.sent.push(Step::Send(client, args.clone()));
        self.culprit = name(args);
        if ["select", "move", "copy", "swapdb"].contains(&self.culprit) {
            self.databases = 2;
        }
        let [real, ours] = self.say(client, args)?;
        let mut touched: Vec<_> = subjects::keys_in(args).collect();
        let reply = real.values.iter().rfind(|value| !matches!(value, Value::Push(_))).or(real.values.last());
        let is_queued = reply.is_some_and(|reply| *reply == Value::Status(b"QUEUED".into()));
        match reply {
            None => drop(self.blocked.insert(client)),
            Some(_) if is_queued => self.queued.entry(client).or_default().push(args.clone()),
            Some(reply) => self.coverage.count(self.culprit, matches!(reply, Value::Error(_))),
        }
        if self.culprit == "multi" && args.len() == 1 {
            self.queued.entry(client).or_default();
        }
        if real.closed || ["exec", "discard", "reset"].contains(&self.culprit) && args.len() == 1 {
            touched.extend(self.queued.remove(client).iter().flatten().flat_map(|args| subjects::keys_in(args)));
        }
        if real != ours && (self.culprit.contains("rand") || self.culprit == "spop") {
            self.check_picks(client, args, &real, &ours)?;
        }
        // A key whose content was left to chance cannot be compared from here on.
        let left_to_chance = match self.culprit {
            "spop" if is_queued || real != ours => args.get(1),
            // With intsets smaller than listpacks, the encoding depends on whether integers come out of a table first.
            "sunionstore" | "sdiffstore" if (self.scrambled || is_queued) && self.has_small_intsets() => args.get(1),
            "sort" if leeway::sorts_by_chance(args, self.scrambled || is_queued) => {
                args.windows(2).rfind(|pair| pair[0].eq_ignore_ascii_case(b"STORE")).map(|pair| &pair[1])
            }
            _ => None,
        };
        if let Some(key) = left_to_chance {
            for verb in [if self.culprit == "sort" { "LLEN" } else { "SCARD" }, "DEL"] {
                let args = vec![verb.into(), key.clone()];
                self.say(client, &args)?;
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
        let [real, _] = self.say("oracle", &question)?;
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
        let rest = is_new.then(|| self.real.call(client, &fill_in(family.reads[0], &args[1])));
        let rest = strings(rest.as_slice());
        let members: Vec<_> = picked.iter().step_by(if args.len() > 3 { 2 } else { 1 }).collect();
        let may_repeat = args.get(2).is_some_and(|count| count.starts_with(b"-"));
        let is_distinct = members.iter().collect::<BTreeSet<_>>().len() == members.len();
        if (may_repeat || is_distinct) && picked.iter().all(|pick| known.contains(pick) || rest.contains(pick)) {
            return Ok(());
        }
        Err(self.failure("picked a member twice, or one that is not there", client, real, ours))
    }

    fn probe(&mut self, keys: &[&str]) -> Verdict {
        for database in (0..self.databases).filter(|_| !keys.is_empty()) {
            let select = command(&format!("SELECT {database}"));
            let [real, _] = self.exchange(PROBE, &[vec![select], describe(keys)].concat())?;
            self.scrambled |= real.values.contains(&Value::Bulk(b"hashtable".into()));
            self.exchange(PROBE, &read(keys, &real.values[1..]))?;
        }
        Ok(())
    }

    fn say(&mut self, client: &'static str, args: &Command) -> Verdict<[Arrivals; 2]> {
        *self.log += &format!("{client}> {}\n", join(&scripted::wrap(client, args)));
        self.exchange(client, std::slice::from_ref(args))
    }

    /// Sends the commands to both servers, and returns what the sender got from each.
    fn exchange(&mut self, client: &'static str, commands: &[Command]) -> Verdict<[Arrivals; 2]> {
        let Some(last) = commands.last() else { return Ok(Default::default()) };
        let mut bytes = Vec::new();
        commands.iter().for_each(|args| resp::encode_command(&scripted::wrap(client, args), &mut bytes));
        self.real.send_raw(client, &bytes);
        self.ours.send_raw(client, &bytes);
        let queue = self.queued.get(client).filter(|_| name(last) == "exec").cloned().unwrap_or_default();
        let may_block = subjects::called(last).is_some_and(|subject| subject.row.is(flags::BLOCKING));
        let shuffled = commands.iter().chain(&queue).any(leeway::shuffles_messages);
        // Which keys such a sort looks up, and so which are reported missing, depends on its order.
        let by_chance = leeway::sorts_by_chance(last, self.scrambled)
            || queue.iter().any(|args| leeway::sorts_by_chance(args, true));
        let [real, ours] = self.receive(client, if may_block { 0 } else { commands.len() });
        let agrees = |at: usize| {
            let args = commands.get(at).unwrap_or(last);
            match (real.values.get(at), ours.values.get(at)) {
                (Some(Value::Array(real)), Some(Value::Array(ours))) if !queue.is_empty() => {
                    let leeway = |at: usize| queue.get(at).map_or(Leeway::None, leeway::in_transaction);
                    real.len() == ours.len() && (0..real.len()).all(|at| leeway(at).allows(&real[at], &ours[at]))
                }
                (Some(real), Some(ours)) => leeway::of(args, self.scrambled).allows(real, ours),
                _ => false,
            }
        };
        let wrong = (0..real.values.len().max(ours.values.len())).find(|&at| !agrees(at));
        if let (Some(at), PROBE) = (wrong, client) {
            self.log.extend(commands.iter().take(at + 1).map(|args| format!("{client}> {}\n", join(args))));
            let [real, ours] =
                [real, ours].map(|all| Arrivals { values: all.values.get(at).cloned().into_iter().collect(), ..all });
            return Err(self.failure(&format!("leaves a different {}", name(&commands[at])), client, &real, &ours));
        }
        if real.closed != ours.closed || wrong.is_some() && !(shuffled && sorted(&real) == sorted(&ours)) {
            return Err(self.failure("replies differently", client, &real, &ours));
        }
        for other in self.real.clients().iter().filter(|other| *other != client) {
            let [real, ours] = self.receive(other, 0);
            if !real.is_empty() {
                self.blocked.remove(&other[..]);
            }
            if real != ours && !by_chance && !(shuffled && sorted(&real) == sorted(&ours)) {
                if client == PROBE {
                    self.log.extend(commands.iter().map(|args| format!("{client}> {}\n", join(args))));
                }
                let what = if other == LISTENER { "notifies differently" } else { "differs for another client" };
                return Err(self.failure(what, other, &real, &ours));
            }
        }
        Ok([real, ours])
    }

    fn receive(&mut self, client: &str, due: usize) -> [Arrivals; 2] {
        [self.real.expect(client, due), self.ours.expect(client, due)].map(|mut arrivals| {
            leeway::order_patterns(&mut arrivals.values);
            if client == scripted::RESP3_CLIENT {
                arrivals.values.iter_mut().for_each(scripted::order_tables);
            }
            arrivals
        })
    }

    fn failure(&self, what: &str, client: &str, real: &Arrivals, ours: &Arrivals) -> Box<Failure> {
        let [shown, printed] = [real, ours].map(one_line_each);
        let detail = if shown == printed {
            format!("real: {real:?}\nours: {ours:?}")
        } else {
            let shown: Vec<_> = shown.iter().map(String::as_str).collect();
            format!("What `{client}>` gets (- real, + ours):\n{}", script::diff(&shown, &printed))
        };
        Box::new(Failure { title: format!("{} {what}", self.culprit), detail, transcript: self.log.clone() })
    }
}

fn one_line_each(arrivals: &Arrivals) -> Vec<String> {
    let lines = arrivals.values.iter().map(|value| format::plain(value, Default::default()).replace('\n', "  "));
    lines.chain(arrivals.closed.then(|| CLOSED.into())).collect()
}

/// The first questions about each key.
pub fn describe(keys: &[&str]) -> Vec<Command> {
    let about = |key| ["TYPE", "OBJECT ENCODING", "PEXPIRETIME"].map(|verb| command(&format!("{verb} {key}")));
    keys.iter().flat_map(about).collect()
}

/// The commands that show each key's content, given the answers to [`describe`].
pub fn read(keys: &[&str], described: &[Value]) -> Vec<Command> {
    let mut commands = Vec::new();
    for (key, answers) in keys.iter().zip(described.chunks(3)) {
        let family = FAMILIES.iter().filter(|family| answers[0].bytes() == Some(family.type_name.as_bytes()));
        commands.extend(family.flat_map(|family| family.reads).map(|template| fill_in(template, key.as_bytes())));
    }
    commands
}

fn fill_in(template: &str, key: &[u8]) -> Command {
    let line = template.replace("$members", &format!("{} {MEMBERS}", MEMBERS.split(' ').count()));
    command(&line).into_iter().map(|word| if word == b"$key" { key.into() } else { word }).collect()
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

fn sorted(arrivals: &Arrivals) -> Vec<&Value> {
    let mut values: Vec<_> = arrivals.values.iter().collect();
    values.sort();
    values
}
