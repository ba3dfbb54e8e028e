//! Pasted text, read with the real command table.

use glasskey_engine::settings::PARAMETERS;
use glasskey_engine::table;
use glasskey_protocol::paste::{self, Finding, Kind, MOST_BYTES, MOST_LINES, Tidied, TooLarge};
use glasskey_protocol::syntax;

fn vocabulary(name: &[u8]) -> Option<&'static str> {
    Some(table::find_full(name)?.syntax)
}

fn tidy(text: &str) -> Tidied {
    paste::tidy(text, &vocabulary).unwrap()
}

fn review(text: &str) -> Option<Finding> {
    paste::review(text, &vocabulary)
}

/// Each text gives these commands, with `;; ` between them, however its lines end.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for &(text, expected) in cases {
        for variant in [text.into(), format!("\u{feff}{text}\n").replace('\n', "\r\n"), text.replace('\n', "\r")] {
            let commands = tidy(&variant).commands.join(";; ");
            if commands != expected {
                wrong.push(format!("{variant:?}\n  gave {commands:?}\n  not  {expected:?}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn check_whole(lines: &[&str]) {
    for line in lines {
        assert_eq!(tidy(line), Tidied { commands: vec![line.to_string()], ..Tidied::default() });
        assert_eq!(review(line), None, "{line}");
    }
}

#[test]
fn a_transcript_gives_only_its_commands() {
    for prompt in
        ["127.0.0.1:6379>", "redis>", "redis 10.0.0.1:7000>", ">", "(TX)>", "[::1]:6379(TX)>", "redis /tmp/r.sock>"]
    {
        let text =
            format!("{prompt} SET k \"a b\"\nOK\n{prompt} type k\nset\n{prompt} GET k\n(error) ERR can't\n{prompt}");
        check(&[(&text, "SET k \"a b\";; type k;; GET k")]);
    }
    check(&[
        ("SET a 1\nOK\n127.0.0.1:6379> GET a\n\"1\"", "SET a 1;; GET a"),
        ("$ SET a 1\nOK\n>>> GET a", "SET a 1;; GET a"),
        ("DBSIZE\n(integer) 1\nredis> PING\nPONG", "DBSIZE;; PING"),
        ("127.0.0.1:6379>set a 1\nOK\nlocal:0>get a\n\"1\"", "set a 1;; get a"),
        ("redis\u{a0}127.0.0.1:6379>\u{a0}GET\u{a0}a\n\n(nil)\n\nredis> exit", "GET a"),
        ("> INFO\n# Server\nrole:master\n\n# Keyspace\ndb0:keys=1\n> PING", "INFO;; PING"),
        (
            "SET a 1\nOK\nTYPE a\nset\nGET a\n\"save\"\nKEYS *\n1) \"del\"\n2) \"a\"\n(0.52s)",
            "SET a 1;; TYPE a;; GET a;; KEYS *",
        ),
        ("SET a 1 => OK\nINCR a (integer) 2\nGET a\n=> \"2\"", "SET a 1;; INCR a;; GET a"),
        ("\x1b[32m127.0.0.1:6379>\x1b[0m \x1b[1mGET\x1b[0m \"a\"\n\x1b[31m(nil)\x1b[0m", "GET \"a\""),
        ("127.0.0.1:7000> GET a\n-> Redirected to slot [15495] located at 127.0.0.1:7002\n(nil)", "GET a"),
        ("> 127.0.0.1:6379> GET a\n> (nil)", "GET a"),
        ("SET a 1\nSETT b 2\nJSON.SET doc $ 1", "SET a 1;; SETT b 2;; JSON.SET doc $ 1"),
        ("HSET h \\\n  a 1 \\\n  b 2\nPING", "HSET h a 1 b 2;; PING"),
    ]);
}

#[test]
fn markdown_and_prose_are_taken_out() {
    let article = "## Strings\n\nSet the value of a key, and don't forget it:\n\n```redis\n  set a 1\n\n  dbsize\n```\n\n\
                   FLUSHALL\n\nDEL removes the key.\nGet started today\n> Note: this is a quotation.\n\n\
                   ```python\nkeys = r.keys()\n```\n\n~~~\nGET a\n~~~\n- `TTL a`\n";
    let chinese = "1、设置值\nSET 命令用于设置给定 key 的值。\n实例\nredis 127.0.0.1:6379> SET 名字 张三   #设置\nOK\n\nflushall\n\
                   清空所有数据：\n127.0.0.1:6379> get 名字 // 读取\n\"张三\"\n如果 key 不存在，返回 nil。";
    check(&[
        (article, "set a 1;; dbsize;; GET a;; TTL a"),
        (chinese, "SET 名字 张三;; get 名字"),
        (
            "First, store it:\nSET a 1\nSelect a database with the next command.\nSELECT 1\nThat's it",
            "SET a 1;; SELECT 1",
        ),
        ("set a b\nget a\nb\nCopy\nPing", "set a b;; get a;; Ping"),
        ("SET a 1\nDBSIZE\n```", "SET a 1;; DBSIZE"),
    ]);
    check_whole(&[
        "RPUSH words this is the end.",
        "SET k 你好，世界。",
        "Set a 1",
        "\"SET\" \"k\" \"a b\"",
        "\"PING\"",
    ]);
}

#[test]
fn comments_are_taken_out_and_data_is_not() {
    check(&[
        ("# one\n// two\n-- three\nSADD pool ann bo # everyone enters\nGET a // don't", "SADD pool ann bo;; GET a"),
        (
            "SET a 1 #note\nMULTI #begin\nLPUSH l a b #入队\nDEL a #remove the key\nSADD s a  #x",
            "SET a 1;; MULTI;; LPUSH l a b;; DEL a;; SADD s a",
        ),
        (
            "SORT ids GET # GET n:* # both\nSET k # # a hash sign\nSET a 1 #",
            "SORT ids GET # GET n:*;; SET k #;; SET a 1",
        ),
        ("> # only a remark\n> GET \"a # b\"\t# “why”\n# redis-cli FLUSHALL\nGET b", "GET \"a # b\";; GET b"),
    ]);
    check_whole(&[
        "SORT ids BY w:* GET # GET name:*",
        "SORT ids GET #",
        "BITFIELD k GET u8 #1",
        "BITFIELD k SET u8 #0 1 GET u8 #1",
        "SET u http://a/#b",
        "SET u //cdn.test/a",
        "HSET theme a 1 colour #fff",
        "HSET h a 1 tag #春节",
        "SADD tags #redis #db #春节",
        "PUBLISH #room hi",
        "RPUSH signs + - #",
        "RPUSH l a => b -- c",
        "XREADGROUP GROUP g c STREAMS s >",
        "ECHO a|b",
    ]);
}

#[test]
fn a_gutter_is_neither_a_repeat_count_nor_a_reply() {
    check(&[
        ("1 SET a 1\n2 GET a", "SET a 1;; GET a"),
        (" 9  INCR n\n10  INCR n\n11\n12  # done", "INCR n;; INCR n"),
        ("1. SET a 1\nOK\n2. `GET a`", "SET a 1;; GET a"),
        ("01 | PING\n02 | PING", "PING;; PING"),
        ("1SET a 1\n2GET a", "SET a 1;; GET a"),
        ("1127.0.0.1:6379> KEYS *\n21) \"a\"\n3127.0.0.1:6379> GET a", "KEYS *;; GET a"),
        ("1\t> LRANGE l 0 -1\n2\t1) \"del\"\n3\t2) \"a\"\n4\t> PING", "LRANGE l 0 -1;; PING"),
        ("1\n2\n3\nSET a 1\nGET a\nDEL a\n1\n2\n3", "SET a 1;; GET a;; DEL a"),
        ("1 EVAL \"\n2   return 1\n3 \" 0", "EVAL \"\n  return 1\n\" 0"),
        ("> ACL HELP\n1) ACL LIST\n2) ACL SAVE\n> 5 INCR n", "ACL HELP;; 5 INCR n"),
        ("2 INCR a\n3 INCR b", "2 INCR a;; 3 INCR b"),
        ("1 # count\n2 5 INCR n", "5 INCR n"),
    ]);
    check_whole(&["5 INCR n", "1000 PFADD uv user:{i}"]);
}

#[test]
fn a_database_is_neither_lost_nor_doubled() {
    check(&[
        ("127.0.0.1:6379[3]> SET a 1\nOK\n127.0.0.1:6379[3]> GET a", "SELECT 3;; SET a 1;; GET a"),
        ("127.0.0.1:6379> select 3\nOK\n127.0.0.1:6379[3]> GET a", "select 3;; GET a"),
        ("127.0.0.1:6379[3]> SELECT 0\nOK\n127.0.0.1:6379> GET a", "SELECT 0;; GET a"),
        ("127.0.0.1:6379[3]> GET a\n127.0.0.1:6379> GET b", "SELECT 3;; GET a;; SELECT 0;; GET b"),
        ("redis> SELECT 1\nredis> GET a", "SELECT 1;; GET a"),
        (
            "h:1[2]> MULTI\nh:1[2](TX)> SELECT 4\nh:1[2](TX)> EXEC\nh:1[4]> GET a",
            "SELECT 2;; MULTI;; SELECT 4;; EXEC;; GET a",
        ),
        (
            "OK\n1700000000.1 [0 127.0.0.1:5] \"EVAL\" \"x\" \"0\"\n1700000000.2 [0 lua] \"incr\" \"n\"\n1700000000.3 [2 [::1]:5] \"PING\"",
            "\"EVAL\" \"x\" \"0\";; SELECT 2;; \"PING\"",
        ),
    ]);
}

#[test]
fn calls_of_redis_cli_become_their_commands() {
    check(&[
        ("$ redis-cli -h 127.0.0.1 -n 2 SET k v", "SELECT 2;; SET k v"),
        (
            "redis-cli -n 2 SET k v\nOK\nredis-cli -n 2 GET k\nredis-cli --raw GET k",
            "SELECT 2;; SET k v;; GET k;; SELECT 0;; GET k",
        ),
        ("% redis-cli -a s3cret --no-auth-warning PING # alive?\nPONG", "PING"),
        ("$ redis-cli -u redis://ann:s3cret@db.test:6379/4 -r 3 INCR n", "SELECT 4;; 3 INCR n"),
        (
            "ann@box:~$ redis-cli SET 'a b' \"c \\\"d\\\"\" e\\ f '' '#' $'x\\ty'",
            "SET \"a b\" 'c \"d\"' \"e f\" \"\" \"#\" \"x\\ty\"",
        ),
        ("$ redis-cli HSET h \\\n> a 1 \\\n  b 2\n(integer) 2", "HSET h a 1 b 2"),
        ("$ redis-cli EVAL '\nreturn \"a\"' 0", "EVAL \"\nreturn \\\"a\\\"\" 0"),
        ("$ docker exec -it cache redis-cli -h $HOST GET k | head -1 2>/dev/null", "GET k"),
        (
            "[root@box bin]# ./redis-cli -n 1\n127.0.0.1:6379[1]> GET k\n(nil)\n127.0.0.1:6379[1]> quit\n[root@box bin]#",
            "SELECT 1;; GET k",
        ),
        ("PS C:\\Redis> .\\redis-cli.exe SET k `\n  v\nOK\nC:\\Redis>redis-cli.exe GET k", "SET k v;; GET k"),
        ("# redis-cli GET k\n\"v\"\n/data # redis-cli PING\n➜  ~ redis-cli TIME", "GET k;; PING;; TIME"),
        ("$ redis-cli\nset a 1\nget a", "set a 1;; get a"),
        ("redis-cli -n 1 <<'EOF'\nSET a 1\nEOF\necho \"GET a\" | redis-cli -n 1", "SELECT 1;; SET a 1;; GET a"),
        ("redis-cli SET a 1 && redis-cli GET a > out.txt; ls", "SET a 1;; GET a"),
        ("$ redis-cli –n 2 SET k “a b”", "SELECT 2;; SET k \"a b\""),
        (
            "$ redis-cli SET k $(date)\n$ redis-cli --bigkeys\n$ cat f | redis-cli -x SET k\n$ redis-cli < f\n$ echo hi\nhi",
            "",
        ),
    ]);
    for line in ["redis-cli -a s3cret GET k", "$ redis-cli -u redis://:s3cret@h GET k"] {
        let finding = review(line).unwrap();
        assert_eq!((finding.is_grave(), finding.fixed()), (true, Some("GET k")));
    }
    for line in [
        "redis-server --port 7000",
        "$ docker run -d \\\n  -p 6379:6379 redis:8",
        "sudo systemctl start redis",
        "brew install redis",
    ] {
        let tidied = tidy(line);
        assert!(tidied.commands.is_empty() && tidied.account.has(Kind::Server), "{line}");
    }
}

#[test]
fn redis_conf_is_offered_as_config_set() {
    check(&[
        (
            "maxmemory 300mb # enough\nmaxmemory-policy allkeys-lru",
            "CONFIG SET maxmemory 300mb;; CONFIG SET maxmemory-policy allkeys-lru",
        ),
        (
            "save 900 1\n# save 1 1\nsave 300 10 #五分钟\nappendonly yes\nsave 60 10000",
            "CONFIG SET save \"900 1 300 10 60 10000\";; CONFIG SET appendonly yes",
        ),
        ("save 900 1\nsave \"\"", "CONFIG SET save \"\""),
        ("save\nSAVE # now\ndaemonize yes\ndir /var/lib/redis", "save;; SAVE"),
        (
            "client-output-buffer-limit pubsub 32mb 8mb 60",
            "CONFIG SET client-output-buffer-limit \"pubsub 32mb 8mb 60\"",
        ),
        ("> CONFIG GET maxmemory\nmaxmemory 0", "CONFIG GET maxmemory"),
    ]);
    for parameter in PARAMETERS.iter().filter(|parameter| vocabulary(parameter.name.as_bytes()).is_none()) {
        assert_eq!(
            paste::is_setting(parameter.name),
            Some(!parameter.fixed && !parameter.protected),
            "{}",
            parameter.name
        );
    }
}

#[test]
fn a_template_is_told_from_data() {
    for (line, placeholder) in [
        ("DEL key [key ...]", "[key ...]"),
        ("SET key value [NX | XX] [GET]", "[NX | XX]"),
        ("SADD key member1 [member2]", "[member2]"),
        ("HGET user:<user_id> name", "<user_id>"),
        ("SET <键> <值>", "<键>"),
        ("LINSERT key BEFORE|AFTER pivot element", "BEFORE|AFTER"),
        ("LPUSH key value1 value2 ...", "..."),
        ("$ redis-cli GET <key>", "<key>"),
        ("PING\nCONFIG GET parameter [parameter ...]", "[parameter ...]"),
    ] {
        let Some(Finding::Template(place)) = review(line) else { panic!("{line}") };
        assert_eq!(&line[place], placeholder);
    }
    for row in table::rows() {
        let usage = syntax::parse(row.syntax).unwrap().to_string();
        let line = format!("{} {usage}", row.name.replace('|', " "));
        assert!(!usage.contains('[') || tidy(&line).template.is_some(), "{line}");
    }
    check_whole(&[
        "SET k [1,2]",
        "SET k [1, 2]",
        "ZRANGEBYLEX z [a [b",
        "ZRANGEBYLEX z [min [max",
        "KEYS h[ae]llo",
        "KEYS [abc]",
        "SET <b> <b>x</b>",
        "SET k <name>ann</name>",
        "SET k \"[value]\"",
        "RPUSH l wait ...",
        "SET key value",
    ]);
}

#[test]
fn a_quotation_may_span_lines_and_is_never_altered() {
    let script = "EVAL \"\n  # x\u{a0}“y”\n```\n1 a\n\n  return 1\" 0";
    check(&[
        (&format!("> {script} # don't\n(integer) 1\n> PING"), &format!("{script};; PING")),
        (&format!("{script}\nPING"), &format!("{script};; PING")),
        ("> GET \"a\nInvalid argument(s)\n> GET \"b\"", "GET \"a;; GET \"b\""),
    ]);
}

#[test]
fn what_is_typed_is_questioned_but_not_changed() {
    for (line, is_grave, fixed) in [
        ("SET\u{a0}k “a\u{a0}b”", true, "SET k \"a\u{a0}b\""),
        ("GET k\u{200b}", true, "GET k"),
        ("PING\nSADD s a\u{3000}b", true, "PING\nSADD s a b"),
        ("GET user：1", false, "GET user:1"),
        ("get name;", false, "get name"),
        ("SET a \"b\" ；", false, "SET a \"b\""),
        ("LRANGE l 0 –1", false, "LRANGE l 0 -1"),
        ("SADD pool ann # everyone", false, "SADD pool ann"),
        ("maxmemory 1gb", false, "CONFIG SET maxmemory 1gb"),
    ] {
        let finding = review(line).unwrap();
        assert_eq!((finding.is_grave(), finding.fixed()), (is_grave, Some(fixed)), "{line}");
    }
}

#[test]
fn the_account_counts_what_was_taken_out() {
    let account = tidy("```\n1 h:1[2]> GET\u{a0}a # why\n2 (nil)\n3 h:1[2]> PING\n```").account;
    let counts: Vec<_> = account.0.iter().map(|tally| (tally.kind, tally.count)).collect();
    let (comment, space) = (Kind::TrailingComment, Kind::Odd('\u{a0}'));
    assert_eq!(
        counts,
        [
            (Kind::Markup, 2),
            (Kind::Gutter, 3),
            (Kind::Prompt, 2),
            (comment, 1),
            (space, 1),
            (Kind::Select, 1),
            (Kind::Reply, 1)
        ]
    );
}

/// In quadratic time these would not end.
#[test]
fn a_large_paste_is_read_or_refused() {
    for piece in ["“a ", "\"“\" ", "[key ", "# ", "#a ", "<a ", "‘(‘", "0", "> ", "\x1b[", "a|", "\\ ", "– "]
    {
        for start in ["RPUSH l ", "$ redis-cli RPUSH l ", ""] {
            assert!(tidy(&[start, &piece.repeat(50_000 / piece.len())].concat()).commands.len() <= 1);
        }
    }
    for line in ["SET k \"\n", "$ redis-cli '\n", "SET k \\\n", "save 1 1\n", "\n", "1\n", "$ a \\\n"] {
        assert!(tidy(&line.repeat(MOST_LINES)).commands.len() <= MOST_LINES);
    }
    assert_eq!(paste::tidy(&"a".repeat(MOST_BYTES + 1), &vocabulary), Err(TooLarge));
    assert_eq!(paste::tidy(&"\r".repeat(MOST_LINES + 1), &vocabulary), Err(TooLarge));
}

#[test]
fn no_mixture_panics() {
    let pieces = "SET |GET |save |> |h:1[2]> |$ |redis-cli |-n |1|2 |\n|\r|\"|'|“|’|\u{a0}|\u{200b}|# |#|\\|<key>|<|[key|]|...|```|\x1b[|é|É|中|：|–|@|`| |;|&|echo |➜";
    let (pieces, mut state): (Vec<_>, u64) = (pieces.split('|').chain(["|"]).collect(), 7);
    for _ in 0..5_000 {
        let mut next = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize
        };
        let text: String = (0..next() % 14).map(|_| pieces[next() % pieces.len()]).collect();
        if let Some(Finding::Template(place)) = review(&text) {
            assert!(text.get(place).is_some(), "{text:?}");
        }
    }
}
