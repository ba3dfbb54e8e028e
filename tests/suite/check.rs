//! `glasskey check`, on the engine in process. In these pages `'''` stands for a fence of backticks.

use glasskey_check::{Host, Markup, Report, Severity};
use glasskey_engine::table;
use glasskey_tests::harness::{Target, script};

const HOST: Host = Host { start: &|| Target::Native.start(), vocabulary: &|name| Some(table::find_full(name)?.syntax) };

fn check(page: &str) -> Report {
    glasskey_check::check(&page.replace("'''", "```"), HOST)
}

fn fenced(transcript: &str) -> String {
    format!("```redis\n{transcript}\n```\n")
}

#[track_caller]
fn passes(page: &str, replies: usize) {
    let report = check(page);
    assert_eq!((&*report.describe("p"), report.replies), ("", replies), "{page}");
}

#[track_caller]
fn finds(page: &str, expected: &[(usize, Severity)]) {
    let report = check(page);
    let found: Vec<_> = report.findings.iter().map(|finding| (finding.line, finding.severity)).collect();
    assert_eq!(found, expected, "{page}\n{}", report.describe("p"));
}

#[track_caller]
fn mends(page: &str, expected: &str) {
    let (mended, report) = glasskey_check::update(Markup::Markdown, &page.replace("'''", "```"), HOST);
    assert_eq!(mended, expected.replace("'''", "```"));
    assert!(report.count(Severity::Updated) > 0 && report.count(Severity::Wrong) == 0, "{}", report.describe("p"));
}

/// Each has one reply, `(integer) N`, which is right when N is 1.
const FORMS: &[&str] = &[
    "'''redis\n> INCR n\n(integer) N\n'''",
    "\u{feff}'''Redis title=\"skip it\" {1,2}\r\n> incr n\r\n(integer) N\r\n'''\r\n",
    "'''redis\r> INCR n\r(integer) N\r'''\r",
    "~~~{.redis}\nINCR n   # don't stop\n(integer) N  # so far\n~~~",
    "`````bash\n$ redis-cli\n127.0.0.1:6379> INCR n\n(integer) N\n127.0.0.1:6379> exit\n$ ls\n'''\n`````",
    "'''js\nredis>INCR n\n(integer) N\n'''",
    "'''\n> INCR n\n\n(integer) N\n\nSome words.\n'''",
    "'''sh\n$ redis-cli\n> INCR n\n(integer) N\n'''",
    "'''redis\n$ redis-cli INCR n\n(integer) N\n'''",
    "'''console\n[root@box ~]# docker exec -it r redis-cli\n> INCRBY n \\\n  1\n(integer) N\n-- done\nann:~$ ls\na\n'''",
    "1. Count:\n\n   '''redis\n   > INCR n\n   (integer) N\n   '''",
    "- '''redis\n  > INCR n\n  (integer) N\n  '''",
    "> > '''redis\n> > > INCR n\n> > (integer) N\n\n'''js\n> 1\n'''",
    "!!! note\n    Words.\n\n    '''redis\n    > INCR n\n    (integer) N\n    '''",
    "<Tab>\n'''redis\n> INCR n\n(integer) N\n'''\n</Tab>",
    "Words.\n\n    > INCR n\n    (integer) N\n\nWords.",
    "\tredis 10.0.0.1:7000>\tINCR\tn\n\t(integer) N \t",
    ">     redis> INCR n\n>     (integer) N",
    "'''\n127.0.0.1:6379>\u{a0}INCR\u{a0}n\n(integer) N\u{a0}\n'''",
    "<pre><code class=\"language-redis\">&gt; INCR n\n(integer) N</code></pre>",
    "<glasskey-console autorun>\n  > INCR n\n  (integer) N\n</glasskey-console>",
    "<glasskey-console\n  setup=\"SET n 3\n  DECRBY &quot;n&quot; 3\"><pre><code>&gt; INCR n\n(integer) N</code></pre></glasskey-console>",
    "<glasskey-console setup={`SET n 0`}>{`\n> INCR n\n(integer) N\n`}</glasskey-console>",
    "<glasskey-console>\n\n'''\n> INCR n\n(integer) N\n'''\n\n</glasskey-console>",
];

#[test]
fn finds_and_mends_a_reply_in_every_form() {
    for form in FORMS {
        let [right, wrong] = ["1", "77"].map(|number| form.replace(") N", &format!(") {number}")));
        passes(&right, 1);
        let line = form.replace("\r\n", "\n").split(['\r', '\n']).position(|line| line.contains(") N")).unwrap();
        finds(&wrong, &[(line + 1, Severity::Wrong)]);
        mends(&wrong, &right);
    }
}

#[test]
fn leaves_other_code_alone() {
    let pages = [
        "'''js\n> get(1)\n2\n> SET a b\n3\n'''",
        "'''sh\n> echo hi\nhi\n'''",
        "'''\nmysql> SELECT 1\n1\n'''",
        "'''\n> set x 1\n> npm test\n> 1 + 1\n2\n'''",
        "'''\nhbase:001:0> list\nTABLE\n'''",
        "> GET a\n> is a quotation",
        "````markdown\n'''redis\nredis> PING\nno\n'''\n````",
        "<!--\n'''redis\n> PING\nno\n'''\n-->",
        "Write `<glasskey-console>` there.",
        "'''redis skip\n> PING\nno\n'''",
        "{/* glasskey: skip */}\n\n'''redis\n> PING\nno\n'''",
        "'''redis\n> PING\nno\n'''\n<!-- glasskey: skip-file -->",
        "'''redis\nSET key value [NX | XX]\n'''",
    ];
    for page in pages {
        passes(page, 0);
        assert_eq!(check(page).transcripts, 0, "{page}");
    }
    finds("'''bash\n> SET a 1\nOK\n'''", &[(1, Severity::Warning)]);
}

#[test]
fn blocks_build_on_each_other_and_elements_stand_alone() {
    let count = |number| fenced(&format!("> INCR n\n(integer) {number}"));
    let element = |attributes, number| {
        format!("<glasskey-console {attributes}>\n> INCR n\n(integer) {number}\n</glasskey-console>\n")
    };
    let page = [
        count(1),
        element("", 1),
        element("workspace=shop", 1),
        count(2),
        element("workspace='shop' setup='INCR n'", 3),
        element("workspace='shop' setup='INCR n'", 4),
        "<!-- glasskey: fresh -->\n".into(),
        count(1),
        "<!-- glasskey: fresh; setup\nSET n 5\nINCR n\n-->\n".into(),
        count(7),
    ];
    passes(&page.concat(), 8);
}

#[test]
fn says_what_it_cannot_check() {
    finds(&fenced("SET a 1\nGETT a\nLPUSH a 1"), &[(3, Severity::Warning), (4, Severity::Warning)]);
    finds(
        &fenced("> GET \"a\n> PING\nno\n@often"),
        &[(2, Severity::Error), (4, Severity::Wrong), (5, Severity::Error)],
    );
    finds("<!-- glasskey: varys -->", &[(1, Severity::Error)]);
    finds("\n<glasskey-console setup=\"INCR\">PING</glasskey-console>", &[(2, Severity::Error)]);
    finds("<glasskey-console setup=\"PING", &[(1, Severity::Warning)]);
    finds(&fenced("> JSON.SET d $ 1\nOK\n> DEL d\n(integer) 1"), &[(2, Severity::Warning)]);
    passes(&fenced("> GET \"a\nInvalid argument(s)\n> help get\n\n  GET key"), 0);
}

#[test]
fn html_is_read_whatever_its_layout() {
    let page = |[a, b, c, d]: [u32; 4]| {
        format!(
            "<script>'<pre class=language-redis>> PING\nno</pre>'</script><p>\n    > GET a\n    is prose</p>\
             <PRE class='lang-redis'>\n&gt; INCR n\n(integer) {a}\n</PRE><div class=language-redis><pre><span></span><code>\
             <b>INCR</b> n\n(integer) {b}</code></pre></div><pre><code class=language-js>&gt; f()\n1</code></pre>\
             <glasskey-console>INCR n\n(integer) {c}</glasskey-console><!-- glasskey: fresh --><pre>redis> INCR n\n(integer) {d}</pre>"
        )
    };
    let (mended, report) = glasskey_check::update(Markup::Html, &page([9; 4]), HOST);
    assert_eq!((mended, report.replies, report.findings.len()), (page([1, 2, 1, 1]), 4, 4));
    for (reply, severity) in [("\n<i>no\n</i>", Severity::Wrong), ("<br>PONG", Severity::Warning)] {
        let page = format!("<pre class=language-redis>&gt; PING{reply}</pre>");
        let (kept, report) = glasskey_check::update(Markup::Html, &page, HOST);
        assert_eq!((kept, report.count(severity)), (page, 1));
    }
}

#[test]
fn attributes_that_would_not_work_are_found() {
    let element = |attributes| format!("<glasskey-console {attributes}>PING</glasskey-console>");
    passes(&element("autorun panels='keys, skiplist' theme=dark height=20em id=a data-x :save=s lang={l}"), 0);
    finds(&element("panels=drawings"), &[(1, Severity::Error)]);
    finds(&element("auto-run panel=keys theme=Dark height=tall"), &[(1, Severity::Warning); 4]);
}

#[test]
fn an_update_makes_no_slip_look_right_and_shows_what_it_writes() {
    for slip in ["> GETT a\n(nil)", "> SET a\nOK", "> MULTI\n> SET a b\n> INCR a\n> EXEC\n1) OK\n2) (integer) 1"] {
        let (page, report) = glasskey_check::update(Markup::Markdown, &fenced(slip), HOST);
        assert_eq!((page, report.count(Severity::Wrong)), (fenced(slip), 1));
    }
    mends(&fenced("> SET a\n(error)"), &fenced("> SET a\n(error) ERR wrong number of arguments for 'set' command"));
    let described = check(&fenced("> INCRBY n 2\n(integer) 3 # two")).describe("p");
    assert!(described.contains("- (integer) 3 # two\n+ (integer) 2 # two\n"), "{described}");
}

#[test]
fn gives_up_on_a_page_that_closes_nothing() {
    let wrong = fenced("> PING\nOK");
    finds(&("<!--\n".repeat(100) + &wrong), &[(103, Severity::Wrong)]);
    finds(&("<!--\n".repeat(100_000) + &wrong), &[(101, Severity::Error)]);
}

#[test]
fn knows_each_spelling_of_a_reply() {
    let right = r#"> KEYS *
(empty list or set)
> MSET a 臺南 b "x  # y"
OK
> MGET a a b
1) "\xe8\x87\xba\xe5\x8d\x97"
2) "臺南"
3) "x  # y"
> EVAL "return {
  {1, 2}, 3}" 0
1) 1) (integer) 1
	2) (integer) 2
2) (integer) 3
> 2 INCR n
(integer) 1
(integer) 2
> RPUSH l a b c d e f g h i j
> LRANGE l 0 -1
1) "a"
...
10) "j"
127.0.0.1:6379[2]> EXISTS a
(integer) 0
127.0.0.1:6379> EXISTS a
(integer) 1
> QUIT
"OK""#;
    passes(&fenced(right), 9);
    for (from, to) in [("x  # y\"\n> EVAL", "x # y\"\n> EVAL"), ("2) \"臺", "3) \"臺"), ("\"j\"", "\"k\""), ("[2]", "")]
    {
        assert_eq!(check(&fenced(&right.replace(from, to))).count(Severity::Wrong), 1, "{from}");
    }
}

#[test]
fn marks_allow_only_what_they_say() {
    let block = fenced("> TIME\n1) \"5\"\n2) \"6\"\n> INCR n\n(integer) 9");
    finds(&format!("<!-- glasskey: varies time -->\n{block}"), &[(7, Severity::Wrong)]);
    finds(&format!("<!-- glasskey: any 2 -->\n{block}"), &[(4, Severity::Wrong)]);
    passes(&format!("{{/* glasskey: varies */}}\n{block}"), 2);
    finds(&fenced("@varies\n> INCR n\n\"9\"\n@any\n> INCR\nOK"), &[(4, Severity::Wrong), (7, Severity::Wrong)]);
    passes(&fenced("> SADD s ab ac\n(integer) {1..2}\n> SMEMBERS s\n1) \"a{*}\"\n2) \"ab\""), 2);
    passes(&fenced("> RPUSH l a b\n@unordered\n> LRANGE l 0 -1\n1) \"b\"\n2) \"a\""), 1);
}

#[test]
fn time_passes_only_when_the_page_says_so() {
    let waits = "> SET k v EX 86400\n> TTL k\n(integer) 86400\n> BLPOP q 3600\n(nil)\n(3600.02s)\n@wait 800000\n> TTL k\n(integer) {81999..82000}";
    passes(&fenced(waits), 3);
    passes(&fenced("> SET k v PX 5\n> DEBUG SLEEP 0.01\n> GET k\n(nil)"), 1);
    passes(&format!("<!-- glasskey: wait 5001 before GET -->\n{}", fenced("> SET k v EX 5\n> GET k\n(nil)")), 1);
}

#[test]
fn a_waiting_terminal_is_left_for_another() {
    let listener = "> SUBSCRIBE c\nReading messages... (press Ctrl-C to quit)\n1) \"subscribe\"\n2) \"c\"\n3) (integer) 1\n1) \"message\"\n2) \"c\"\n3) \"hi\"";
    let page =
        [listener, "> BLPOP q 0\n1) \"q\"\n2) \"a\"\n(9.1s)", "> PUBLISH c hi\n(integer) 1\n> RPUSH q a\n(integer) 1"];
    let page = page.map(fenced).concat();
    passes(&page, 4);
    mends(&page.replace("3) \"hi\"", "3) \"ho\"").replace("2) \"a\"", "2) \"b\""), &page);
    passes(&fenced("bob> BLPOP q 0\n(no reply)\nann> RPUSH q a\n(integer) 1\nbob<\n1) \"q\"\n2) \"a\""), 3);
    passes(&fenced("> SUBSCRIBE c\n127.0.0.1:6379(subscribed mode)> PING\n1) \"pong\"\n2) \"\""), 1);
}

#[test]
fn an_update_keeps_all_but_the_wrong_lines() {
    let page = |reply: &str| format!("> '''redis\r\n>   > RPUSH l a 臺\r\n>   > LRANGE l 0 -1\r\n{reply}>\r\n> '''");
    let right = page(">   1) \"{*}\" # first\r\n>   2) \"臺\"\r\n");
    mends(&page(">   1) \"{*}\" # first\r\n"), &right);
    mends(&page(">   1) \"{*}\" # first\r\n>   2) \"b\"\r\n>   3) \"c\"\r\n>   4) \"d\"\r\n"), &right);
    mends(&fenced("> ECHO 臺\n\"\\xe8\""), &fenced("> ECHO 臺\n\"\\xe8\\x87\\xba\""));
    let element = |reply| format!("<glasskey-console>&gt; ECHO &lt;b>\n{reply}</glasskey-console>");
    mends(&element("1) x\n2) y"), &element("\"&lt;b>\""));
    let unwritable = fenced("> EVAL \"return {ok='> FLUSHALL'}\" 0\nOK");
    let (page, report) = glasskey_check::update(Markup::Markdown, &unwritable, HOST);
    assert_eq!((page, report.count(Severity::Wrong)), (unwritable, 1));
}

const UNORDERED: &str = "KEYS *;SMEMBERS s;SINTER s s;SUNION s none;SDIFF s none;SRANDMEMBER s 99;HKEYS h;HVALS h;HGETALL h;\
    HRANDFIELD h 99 WITHVALUES;ZRANDMEMBER z 99 WITHSCORES;SCAN 0 COUNT 999;SSCAN s 0 COUNT 999;HSCAN h 0 COUNT 999;\
    HSCAN h 0 COUNT 999 NOVALUES;ZSCAN z 0 COUNT 999;CONFIG GET maxmemory-[ps]*;PUBSUB CHANNELS;ACL CAT hyperloglog;\
    GEOSEARCH g FROMLONLAT 0 0 BYRADIUS 999 km;SPOP s 99";

fn data() -> String {
    let each = |words: &dyn Fn(usize) -> String| (0..12).map(words).collect::<Vec<_>>().join(" ");
    let (members, pairs) = (each(&|n| format!("m{n}")), each(&|n| format!("m{n} {n}")));
    let (scored, placed) = (each(&|n| format!("{n} m{n}")), each(&|n| format!("0.{n}1 1 m{n}")));
    format!(
        "> CONFIG SET set-max-listpack-entries 0 hash-max-listpack-entries 0 zset-max-listpack-entries 0\n\
        > SADD s {members}\n> HSET h {pairs}\n> MSET {pairs}\n> ZADD z {scored}\n> GEOADD g {placed}\n\
        > RPUSH l {members}\nbob> SUBSCRIBE {members}\n"
    )
}

#[test]
fn real_redis_passes_in_whatever_order_it_chooses() {
    let commands: String = UNORDERED.split(';').map(|command| format!("> {command}\n")).collect();
    for protocol in [2, 3] {
        for body in [commands.clone(), format!("> MULTI\n{commands}> LRANGE l 0 -1\n> EXEC\n")] {
            let text = format!("> HELLO {protocol}\n{}{body}", data());
            let real = script::record("t", &text, &mut Target::Redis.start()).unwrap();
            assert_ne!(real, script::record("t", &text, &mut Target::Native.start()).unwrap());
            passes(&fenced(&real), text.lines().count());
        }
    }
}

#[test]
fn a_specified_order_and_a_pair_are_kept() {
    let ordered = "LRANGE l 0 -1;ZRANGE z 0 -1;ZUNION 1 z;SORT s ALPHA;HMGET h m1 m2;HGETALL h;HSCAN h 0 COUNT 999;\
        GEOSEARCH g FROMLONLAT 0 0 BYRADIUS 999 km ASC;GEOSEARCH g FROMLONLAT 0 0 BYRADIUS 999 km COUNT 12";
    for command in ordered.split(';') {
        for body in [format!("> {command}"), format!("> MULTI\n> SMEMBERS none\n> {command}\n> EXEC")] {
            let real = script::record("t", &(data() + &body), &mut Target::Redis.start()).unwrap();
            let (before, reply) = real.split_at(real.rfind("\n> ").unwrap());
            let [a, b] = if command.starts_with('H') { ["\"1\"", "\"2\""] } else { ["\"m1\"", "\"m2\""] };
            let swapped = reply.replace(a, "\0").replace(b, a).replace('\0', b);
            assert_eq!(check(&fenced(&real)).count(Severity::Wrong), 0, "{body}");
            assert_eq!(check(&fenced(&format!("{before}{swapped}"))).count(Severity::Wrong), 1, "{body}");
        }
    }
}

#[test]
fn no_mangled_page_panics_or_is_updated_twice() {
    let extra =
        ["> HELLO 3\n1# a => \n  1~ b\n", "> BLPOP q 1\n1) 1) x\n", "bob<\nx\n", "<!-- glasskey: setup PING\nx -->\n"];
    let pieces: Vec<_> = FORMS.iter().chain(&extra).flat_map(|form| form.split_inclusive(['\n', '>', ' '])).collect();
    let mut state = 1u64;
    let mut draw = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    for _ in 0..1500 {
        let runs = (0..6).map(|_| pieces[draw(pieces.len())..].iter().take(draw(16)).copied().collect::<String>());
        let page = runs.collect::<String>().replace("'''", "```");
        for markup in [Markup::Markdown, Markup::Html] {
            let (once, _) = glasskey_check::update(markup, &page, HOST);
            assert_eq!(glasskey_check::update(markup, &once, HOST).0, once, "{page:?}");
        }
    }
}
