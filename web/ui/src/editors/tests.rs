//! Editors, from opening to saving, against the real engine.

use super::form::{Action, Edit, Kind, Slot};
use super::notation::Notation;
use super::problem::Problem;
use super::session::{Run, Session};
use crate::console::{Command, Outcome, Refusal, command};
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::Bytes;
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::view::{KeyQuery, Part, Query, Room, View};
use glasskey_protocol::words;

const VALUE: Slot = Slot::Value(0);
const NAME: Slot = Slot::Name(0);

struct Bench {
    engine: Engine,
    console: ClientId,
    other: ClientId,
    now: i64,
    /// What editors have run.
    log: Vec<String>,
    /// What another client slips in between an editor's last look and its commands.
    intruder: Option<&'static str>,
}

impl Bench {
    fn new(lines: &[&str]) -> Self {
        let mut engine = Engine::new(Options::default());
        let (console, other) = (engine.connect(None), engine.connect(None));
        let mut bench = Self { engine, console, other, now: 1_700_000_000_000, log: Vec::new(), intruder: None };
        lines.iter().for_each(|line| _ = bench.ask(line));
        bench
    }

    fn call(&mut self, client: ClientId, args: &Command) -> Value {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        resp::encode_command(args, &mut request);
        self.engine.receive(client, &request, self.now);
        self.engine.drain_output(|output| reply.extend(output.bytes.iter().filter(|_| output.client == client)));
        resp::parse(&reply).unwrap().unwrap().0
    }

    /// Another client's command, with its reply on one line.
    fn ask(&mut self, line: &str) -> String {
        fn flat(value: &Value) -> String {
            match value {
                Value::Integer(number) => number.to_string(),
                Value::Array(items) => items.iter().map(flat).collect::<Vec<_>>().join(" "),
                Value::Error(text) => panic!("{}", text.escape_ascii()),
                value => value.bytes().unwrap_or(b"nil").escape_ascii().to_string(),
            }
        }
        flat(&self.call(self.other, &words::arguments(line.as_bytes()).unwrap()))
    }

    fn open_part(&mut self, action: Action, part: Part, row: Option<usize>) -> Session {
        let (key, group) = (Bytes::from("k"), Bytes::from("g"));
        let room = Room { page_elements: 25, page_bytes: 0 };
        let query = KeyQuery { key: key.clone(), part, group: group.clone(), room, ..KeyQuery::default() };
        let View::Key(view) = self.engine.inspect(&Query::Key(query), self.now) else { panic!("not a key") };
        let item = row.map(|row| view.as_ref().unwrap().page.items[row].clone());
        let kind = view.as_deref().map(Kind::of).unwrap_or_default();
        let mut session = Session::new(Edit { action, db: 0, key, kind, item, group }, 0xfeed);
        self.settle(&mut session);
        session
    }

    /// Opens an editor on the key `k`.
    fn open(&mut self, action: Action, row: Option<usize>) -> Session {
        self.open_part(action, Part::Value, row)
    }

    fn settle(&mut self, session: &mut Session) {
        for _ in 0..4 {
            let query = Query::Element(session.query());
            let View::Element(view) = self.engine.inspect(&query, self.now) else { panic!("not an element") };
            match session.see(&view) {
                Some(Run::Unwatch) => _ = self.run(vec![command(&[&"UNWATCH"])]),
                Some(Run::Ask(commands)) => session.hear(self.run(commands)),
                Some(Run::Transact(commands)) => {
                    let outcome = self.run([vec![command(&[&"MULTI"])], commands, vec![command(&[&"EXEC"])]].concat());
                    session.hear(outcome.and_then(|mut replies| match replies.pop() {
                        Some(Value::Array(replies)) => without_errors(replies),
                        _ => Err(Refusal::Aborted),
                    }));
                }
                None => {}
            }
        }
    }

    fn run(&mut self, commands: Vec<Command>) -> Outcome {
        if let Some(line) = self.intruder.take_if(|_| commands[0][0] != b"WATCH") {
            self.ask(line);
        }
        self.log.extend(commands.iter().map(|args| words::join(args)));
        without_errors(commands.iter().map(|args| self.call(self.console, args)).collect())
    }

    fn save(&mut self, session: &mut Session, typed: &[(Slot, &str)]) -> Result<(), Problem> {
        typed.iter().for_each(|&(slot, text)| session.set(slot, text.into()));
        session.save();
        self.settle(session);
        match session.is_done() {
            true => Ok(()),
            false => Err(session.failure.clone().unwrap_or_else(|| session.plan().unwrap().unwrap_err())),
        }
    }

    fn edit(&mut self, action: Action, row: Option<usize>, typed: &[(Slot, &str)]) -> Result<(), Problem> {
        let mut session = self.open(action, row);
        self.save(&mut session, typed)
    }
}

fn without_errors(replies: Vec<Value>) -> Outcome {
    match replies.iter().find_map(|reply| if let Value::Error(text) = reply { Some(text) } else { None }) {
        Some(text) => Err(Refusal::Error(text.escape_ascii().to_string())),
        None => Ok(replies),
    }
}

#[test]
fn an_edit_of_any_type_keeps_the_ttl_and_saving_it_unchanged_runs_nothing() {
    for (setup, row, read, expected) in [
        ("SET k old", None, "GET k", "new"),
        ("RPUSH k old", Some(0), "LRANGE k 0 -1", "new"),
        ("HSET k f old", Some(0), "HGETALL k", "f new"),
        ("SADD k old", Some(0), "SMEMBERS k", "new"),
        ("ZADD k 1.7976931348623157e308 old", Some(0), "ZRANGE k 0 -1 WITHSCORES", "new 1.7976931348623157e+308"),
        ("ARSET k 9223372036854775807 old", Some(0), "ARGET k 9223372036854775807", "new"),
    ] {
        let mut bench = Bench::new(&[setup, "EXPIRE k 100"]);
        assert_eq!((bench.edit(Action::Open, row, &[(VALUE, "old")]), bench.log.len()), (Ok(()), 0), "{setup}");
        assert_eq!(bench.edit(Action::Open, row, &[(VALUE, "new")]), Ok(()));
        assert_eq!([bench.ask(read), bench.ask("TTL k")], [expected, "100"]);
    }
}

#[test]
fn a_list_is_edited_at_the_index_that_was_chosen_and_not_at_its_twin() {
    let list = ["a", "b", "a", "c", "b"];
    for at in 0..list.len() {
        for (action, way) in [(Action::Open, ""), (Action::Remove, ""), (Action::Insert, "0"), (Action::Insert, "1")] {
            let (mut bench, mut expected) = (Bench::new(&["RPUSH k a b a c b"]), list.to_vec());
            match action {
                Action::Open => expected[at] = "X",
                Action::Remove => _ = expected.remove(at),
                _ => expected.insert(at + usize::from(way == "1"), "X"),
            }
            assert_eq!(bench.edit(action, Some(at), &[(VALUE, "X"), (Slot::Way, way)]), Ok(()));
            assert_eq!(bench.ask("LRANGE k 0 -1"), expected.join(" "), "{:?}", bench.log);
        }
    }
}

#[test]
fn a_twin_that_turns_up_while_the_editor_is_open_is_not_taken_instead() {
    let mut bench = Bench::new(&["RPUSH k x b a c"]);
    let mut session = bench.open(Action::Remove, Some(2));
    bench.ask("LSET k 0 a");
    assert_eq!(bench.save(&mut session, &[]), Ok(()));
    assert_eq!(bench.ask("LRANGE k 0 -1"), "a b c");
}

#[test]
fn awkward_bytes_survive_an_edit_beside_them() {
    for bytes in [r"a\r\nb\r", r"\xef\xbb\xbfbom", r"\x00\x80\xff", r"nul\x00\\x00", "9223372036854775807"] {
        let mut bench = Bench::new(&[&format!("SET k \"{bytes}\"")]);
        let mut session = bench.open(Action::Open, None);
        let field = session.form.field(VALUE).unwrap();
        let typed = field.text.clone() + if field.notation == Notation::Hex { " 21" } else { "!" };
        assert_eq!(bench.save(&mut session, &[(VALUE, &typed)]), Ok(()));
        assert_eq!(bench.ask("GET k"), format!("{bytes}!"));
    }
}

#[test]
fn json_keeps_its_digits_order_and_duplicates() {
    let mut bench = Bench::new(&[r#"SET k '{"z":123456789012345678,"a":1.0,"z":false}'"#]);
    let mut session = bench.open(Action::Open, None);
    let shown = session.form.field(VALUE).unwrap().text.clone();
    assert_eq!((bench.save(&mut session, &[(VALUE, &format!("{shown}\n"))]), bench.log.len()), (Ok(()), 0));
    assert_eq!(bench.edit(Action::Open, None, &[(VALUE, &shown.replace("false", "no"))]), Err(Problem::NotJson(4)));
    assert_eq!(bench.edit(Action::Open, None, &[(VALUE, &shown.replace("false", "true"))]), Ok(()));
    assert_eq!(bench.ask("GET k").replace('\\', ""), r#"{"z":123456789012345678,"a":1.0,"z":true}"#);
}

#[test]
fn long_values_are_loaded_whole_and_huge_ones_are_only_read() {
    let long = "x".repeat(5000);
    let mut bench = Bench::new(&[&format!("HSET k {long} {long}")]);
    assert_eq!(bench.open(Action::Open, Some(0)).form.text(VALUE), long);
    assert_eq!(bench.edit(Action::Open, Some(0), &[(VALUE, "short")]), Ok(()));
    assert_eq!(bench.ask("HGETALL k"), format!("{long} short"));

    let mut bench = Bench::new(&["SETRANGE k 12000000 end"]);
    let mut session = bench.open(Action::Open, None);
    session.slide(12_000_000);
    bench.settle(&mut session);
    assert_eq!(session.form.text(VALUE), "65 6e 64");
    assert_eq!((bench.save(&mut session, &[(VALUE, "00")]), bench.log.len()), (Err(Problem::TooLarge), 0));
}

#[test]
fn a_fields_ttl_stays_until_it_is_changed() {
    let mut bench = Bench::new(&["HSET k f v", "HPEXPIRE k 90500 FIELDS 1 f"]);
    for (typed, left) in [
        (&[(VALUE, "w")][..], "90500"),
        (&[(NAME, "g")], "90500"),
        (&[(Slot::Ttl, "2m")], "120000"),
        (&[(Slot::Ttl, "1.5"), (VALUE, "x")], "1500"),
        (&[(Slot::Ttl, "")], "-1"),
    ] {
        assert_eq!(bench.edit(Action::Open, Some(0), typed), Ok(()));
        let field = bench.ask("HKEYS k");
        assert_eq!(bench.ask(&format!("HPTTL k FIELDS 1 {field}")), left);
    }
    assert_eq!(bench.ask("HGETALL k"), "g x");
}

#[test]
fn a_name_that_is_taken_is_never_overwritten_unasked() {
    for (setup, slot) in [("HSET k a 1 b 2", NAME), ("SADD k a b", VALUE), ("ZADD k 1 a 2 b", VALUE)] {
        let mut bench = Bench::new(&[setup]);
        assert_eq!(bench.edit(Action::Open, Some(0), &[(slot, "b")]), Err(Problem::NameTaken));
        assert_eq!(bench.edit(Action::Add, None, &[(slot, "b")]), Err(Problem::NameTaken));
        assert_eq!(bench.log, [""; 0]);
    }
    for action in [Action::Create, Action::Rename, Action::Copy] {
        let mut bench = Bench::new(&["SET k mine", "SET taken theirs"]);
        assert_eq!(bench.edit(action, None, &[(Slot::Key, "taken")]), Err(Problem::KeyTaken));
        bench.intruder = Some("SET late theirs");
        assert_eq!(bench.edit(action, None, &[(Slot::Key, "late")]), Err(Problem::Raced));
        assert_eq!(bench.ask("MGET k taken late"), "mine theirs theirs");
        let asked = bench.edit(action, None, &[(Slot::Key, "taken"), (Slot::Overwrite, "1")]);
        assert_eq!(asked.is_ok(), action != Action::Create);
        assert_eq!(bench.ask("GET taken"), if asked.is_ok() { "mine" } else { "theirs" });
    }
}

#[test]
fn a_bad_score_cannot_lose_the_member_that_is_being_renamed() {
    for score in ["", "x", "nan", "1e999", "1e-999", "1,5", ".", "1e", "--1", "１"] {
        let mut bench = Bench::new(&["ZADD k 1 a"]);
        assert_eq!(bench.edit(Action::Open, Some(0), &[(VALUE, "b"), (Slot::Score, score)]), Err(Problem::BadScore));
    }
    for score in ["-inf", "+.5", "5.", "9.9e307", "1E-309", "0e0", "9223372036854775807"] {
        let mut bench = Bench::new(&["ZADD k 1 a"]);
        assert_eq!(bench.edit(Action::Open, Some(0), &[(VALUE, "b"), (Slot::Score, score)]), Ok(()), "{score}");
    }
}

#[test]
fn what_changed_or_expired_meanwhile_is_reported_and_left_alone() {
    for (setup, row, write) in [
        ("SET k old", None, "SET k theirs KEEPTTL"),
        ("RPUSH k old", Some(0), "LPUSH k theirs"),
        ("HSET k f old", Some(0), "HSET k f theirs"),
        ("ARSET k 7 old", Some(0), "ARSET k 7 theirs"),
    ] {
        let mut bench = Bench::new(&[setup, "EXPIRE k 100"]);
        let (mut changed, mut expired) = (bench.open(Action::Open, row), bench.open(Action::Open, row));
        bench.ask(write);
        assert_eq!(bench.save(&mut changed, &[(VALUE, "mine")]), Err(Problem::Changed("theirs".into())));
        assert_eq!((changed.form.text(VALUE), bench.log.len()), ("mine", 0));
        changed.reload(true);
        bench.settle(&mut changed);
        assert_eq!(bench.save(&mut changed, &[]), Ok(()));
        assert!(bench.log.concat().contains("mine"));
        bench.now += 100_001;
        assert_eq!(bench.save(&mut expired, &[(VALUE, "mine")]), Err(Problem::KeyGone));
        assert_eq!(bench.ask("EXISTS k"), "0");
    }
}

#[test]
fn a_write_at_the_last_moment_is_caught_too() {
    for (setup, row, write, read, expected) in [
        ("SET k old", None, "SET k theirs", "GET k", "theirs"),
        ("RPUSH k old", Some(0), "LPUSH k theirs", "LRANGE k 0 -1", "theirs old"),
        ("SADD k old", Some(0), "DEL k", "EXISTS k", "0"),
    ] {
        let mut bench = Bench::new(&[setup]);
        bench.intruder = Some(write);
        assert_eq!(bench.edit(Action::Open, row, &[(VALUE, "mine")]), Err(Problem::Raced));
        assert_eq!(bench.ask(read), expected);
    }
}

#[test]
fn every_type_can_be_created_added_to_and_emptied() {
    for (at, (kind, name)) in Kind::ALL.into_iter().enumerate() {
        let (mut bench, at) = (Bench::new(&[]), at.to_string());
        let place = [(Slot::Longitude, "120.2"), (Slot::Latitude, "23")];
        let typed = [(Slot::Kind, &at[..]), (NAME, "f"), (VALUE, "v"), (Slot::Ttl, "1h"), place[0], place[1]];
        assert_eq!(bench.edit(Action::Create, None, &typed), Ok(()), "{name}");
        assert_eq!([bench.ask("TYPE k"), bench.ask("TTL k")], [name, "3600"]);
        assert_eq!(bench.open(Action::Add, None).form.edit.kind, kind);
        let typed = [(NAME, "g"), (VALUE, "w"), (Slot::Index, "5"), place[0], place[1]];
        assert_eq!(bench.edit(Action::Add, None, &typed), Ok(()), "{name}");
        if !matches!(kind, Kind::String | Kind::HyperLogLog | Kind::Bloom) {
            assert_eq!([1, 0].map(|row| bench.edit(Action::Remove, Some(row), &[])), [Ok(()), Ok(())]);
            assert_eq!(bench.ask("EXISTS k"), if kind == Kind::Stream { "1" } else { "0" });
        }
    }
}

#[test]
fn a_key_is_given_a_ttl_relieved_of_it_copied_and_deleted() {
    let mut bench = Bench::new(&["SET k v"]);
    assert_eq!(bench.edit(Action::Expire, None, &[(Slot::Ttl, "0")]), Err(Problem::BadTtl));
    for typed in [&[(Slot::Ttl, "1d 1s")][..], &[], &[(Slot::Ttl, "2500ms")], &[(Slot::Ttl, "")]] {
        assert_eq!(bench.edit(Action::Expire, None, typed), Ok(()));
    }
    assert_eq!(bench.edit(Action::Copy, None, &[(Slot::Db, "3")]), Ok(()));
    assert_eq!(bench.edit(Action::Delete, None, &[]), Ok(()));
    assert_eq!(bench.log, ["EXPIRE k 86401", "PEXPIRE k 2500", "PERSIST k", "COPY k k:copy DB 3", "DEL k"]);
}

#[test]
fn a_stream_and_its_groups_are_managed_with_every_digit_of_an_id() {
    let id = "12345678901234567-76543210987654321";
    let mut bench = Bench::new(&["XADD k 1 f v", &format!("XADD k {id} f v")]);
    let refused = bench.edit(Action::Add, None, &[(NAME, "f"), (Slot::Id, "2")]);
    assert!(matches!(refused, Err(Problem::Refused(Refusal::Error(text))) if text.contains("equal or smaller")));
    bench.log.clear();
    let ann = (Slot::Consumer, "ann");
    for (action, part, row, typed) in [
        (Action::CreateGroup, Part::Groups, None, &[(Slot::Group, "g")][..]),
        (Action::MoveGroup, Part::Groups, Some(0), &[(Slot::Id, "0")]),
        (Action::ReadGroup, Part::Pending, None, &[ann, (Slot::Count, "5")]),
        (Action::Claim, Part::Pending, Some(1), &[(Slot::Consumer, "bo")]),
        (Action::Ack, Part::Pending, Some(1), &[]),
        (Action::DeleteConsumer, Part::Consumers, Some(0), &[]),
        (Action::DestroyGroup, Part::Groups, Some(0), &[]),
        (Action::Trim, Part::Value, None, &[(Slot::Threshold, "1")]),
        (Action::Remove, Part::Value, Some(0), &[]),
    ] {
        let mut session = bench.open_part(action, part, row);
        assert_eq!(bench.save(&mut session, typed), Ok(()), "{action:?}");
    }
    let expected = "XGROUP CREATE k g $|XGROUP SETID k g 0|XREADGROUP GROUP g ann COUNT 5 STREAMS k >|XCLAIM k g bo 0 #|\
        XACK k g #|XGROUP DELCONSUMER k g ann|XGROUP DESTROY k g|XTRIM k MAXLEN 1|XDEL k #";
    assert_eq!(bench.log.join("|"), expected.replace('#', id));
}
