//! Commands and subcommands that do not exist: slips, and habits from elsewhere.

use super::case::{Advice, Case, is_one_of, say, shown, spell, text};
use crate::console::Command;
use crate::i18n::Language;
use glasskey_protocol::spelling::closest;
use glasskey_protocol::words;

strings! {
    did_you_mean: "Did you mean `$1`?", "你想输入的是 `$1` 吗？";
    any_of_these: "Did you mean one of these?", "你想输入的是下面哪一个？";
    called: "Redis has no `$1`. Its command for that is `$2`.", "Redis 没有 `$1`，对应的命令是 `$2`。";
    missing_space: "A space is missing after `$1`.", "`$1` 后面少了一个空格。";
    one_word: "`$1` is written as one word.", "`$1` 要连写，中间没有空格。";
    quoted_whole: "The quotes make all of this one word. Quote only an argument that has spaces in it.", "引号把这些内容变成了一个词。只需给含空格的参数加引号。";
    belongs: "`$1` is a subcommand: it needs its command in front.", "`$1` 是子命令，前面还要写上主命令。";
    inside_already: "This prompt is like being inside `redis-cli` already, so type only the command.", "这里相当于已经进入了 `redis-cli`，直接输入命令即可。";
    big_keys: "That is a report of redis-cli's own. Here the inspector's Memory tab lists the biggest keys.", "这是 redis-cli 自带的统计功能。在这里，“透视”中的“内存”页会列出最大的键。";
    prompt: "`$1` is a prompt, not part of the command.", "`$1` 是提示符，不是命令的一部分。";
    shell: "That is for a system's shell. Here the server is already running, so type Redis commands.", "这是在系统终端里用的命令。这里的服务器已经在运行，直接输入 Redis 命令即可。";
    sql: "Redis has no SQL and no tables: each value is reached by its key. A row is usually a hash, written with `HSET` and read with `HGETALL`.", "Redis 没有 SQL，也没有表，每个值都通过键来访问。一行记录通常存成一个哈希：用 `HSET` 写入，用 `HGETALL` 读取。";
    listing: "Redis has keys rather than files or tables. `SCAN` lists them a page at a time, and `KEYS` all at once.", "Redis 里只有键，没有文件或表。`SCAN` 分批列出键，`KEYS` 一次全部列出。";
    call: "That looks like a call in a client library. Here, write the name and then the arguments, with only spaces between.", "这像是客户端库的函数调用。在这里只需先写命令名，再写参数，中间用空格分隔。";
    json: "Without that module, keep a document as a string and parse it in your program, or keep its fields in a hash.", "没有该模块时，可以把文档存成字符串并在程序里解析，或把各字段存入哈希。";
    search: "Without that module, keep indexes of your own: a set for each tag, or a sorted set for each number to search by.", "没有该模块时，可以自己维护索引：每个标签用一个集合，每个要查询的数值用一个有序集合。";
    series: "Without that module, a stream holds readings in order of time: see `XADD` and `XRANGE`.", "没有该模块时，可以用流按时间顺序保存读数，参见 `XADD` 和 `XRANGE`。";
    sketch: "The nearest things here are Bloom filters (`BF.ADD`), HyperLogLog (`PFADD`) and exact counts in a sorted set (`ZINCRBY`).", "这里最接近的是布隆过滤器（`BF.ADD`）、HyperLogLog（`PFADD`），以及用有序集合精确计数（`ZINCRBY`）。";
    vectors: "Vector sets need a full Redis 8 server. The only search by nearness here is for places: `GEOSEARCH`.", "向量集合需要完整的 Redis 8 服务器。这里只能按地理位置就近查询：`GEOSEARCH`。";
    no_such: "A line begins with the name of a command, and `$1` is not one.", "每行都以命令名开头，而 `$1` 不是命令。";
    subcommand: "`$1` needs one of its subcommands after it.", "`$1` 后面需要跟它的一个子命令。";
}

/// Each command, and the words that people guess for it.
pub const GUESSES: &str = "GET cat read fetch,SET put write,DEL rm delete remove unset,RENAME mv,COPY cp,SELECT use cd,\
    QUIT exit logout,CLEAR cls 清屏,HELP man 帮助,MULTI begin,EXEC commit,DISCARD rollback abort,DBSIZE count size,\
    FLUSHDB flush truncate,RPUSH push ladd lappend,RPOP pop,LINDEX lget,LLEN lsize lcard,LRANGE rrange,\
    HSET hadd hput,HGETALL getall,HDEL hrem hdelete,HINCRBY hincr,HLEN hcard hsize,SADD spush,SMEMBERS sget sgetall members,\
    SCARD slen ssize scount,SREM sdel sremove,ZCARD zlen zsize,ZREM zdel zremove,ZSCORE zget,ZINCRBY zincr,\
    INCR increment inc,DECR decrement dec,PUBLISH pub,SUBSCRIBE sub,STRLEN len length,AUTH login";

const MOST_OFFERED: usize = 3;

pub fn is_key_report(option: &str) -> bool {
    is_one_of(option.trim_start_matches('-'), "bigkeys memkeys keystats")
}

pub fn about_key_reports(language: Language) -> &'static str {
    Text(language).big_keys()
}

pub fn unknown_command(case: &Case) -> Advice {
    let text = Text(case.language);
    let typed = shown(case.word(0));
    let name = String::from_utf8_lossy(case.word(0)).to_ascii_lowercase();
    if case.has("which Glasskey does not have") {
        return absent_module(case, &name);
    }
    if case.words.iter().any(|word| is_key_report(self::text(word))) {
        return say(text.big_keys(), &[]);
    }
    if name.ends_with("redis-cli") || name == "redis" && case.doc_of(&case.words[1..]).is_some() {
        return say(text.inside_already(), &[]).offer(after_flags(case));
    }
    if name.ends_with(['>', '$']) && case.doc_of(&case.words[1..]).is_some() {
        return say(text.prompt(), &[&typed]).offer(Some(case.words[1..].to_vec()));
    }
    if let Ok(inner) = words::arguments(case.word(0))
        && inner.len() > 1
        && case.doc_of(&inner).is_some()
    {
        return say(text.quoted_whole(), &[]).offer(Some([&inner, &case.words[1..]].concat()));
    }
    let joined = [case.word(0), case.word(1)].concat().to_ascii_uppercase();
    if let Some(fix) = case.sound(case.splice(0, 2, &[&joined])) {
        return say(text.one_word(), &[&shown(&joined)]).offer(Some(fix));
    }
    habit(case, &name)
        .or_else(|| slip(case, &name))
        .unwrap_or_else(|| say(text.no_such(), &[&typed]).suggest("HELP", &[]))
}

fn absent_module(case: &Case, name: &str) -> Advice {
    let text = Text(case.language);
    let is_root = matches!(case.word(2), b"$" | b".");
    match (name.split_once('.').unwrap_or_default(), case.words.len()) {
        (("json", "set"), 4) if is_root => say(text.json(), &[]).suggest("SET _ _", &[case.word(1), case.word(3)]),
        (("json", "get"), 2..=3) => say(text.json(), &[]).suggest("GET _", &[case.word(1)]),
        (("json", _), _) => say(text.json(), &[]),
        (("ft", _), _) => say(text.search(), &[]),
        (("ts", _), _) => say(text.series(), &[]),
        (("", _), _) => say(text.vectors(), &[]),
        _ => say(text.sketch(), &[]),
    }
}

/// The command that follows redis-cli's own options.
fn after_flags(case: &Case) -> Option<Command> {
    let mut at = 1;
    while case.word(at).starts_with(b"-") {
        at += if is_one_of(text(case.word(at)), "-h -p -n -a -u -r -i -s --user --pass") { 2 } else { 1 };
    }
    case.words.get(at..).filter(|rest| case.doc_of(rest).is_some()).map(<[_]>::to_vec)
}

pub fn is_sql(case: &Case) -> bool {
    let says = |at, list| is_one_of(text(case.word(at)), list);
    says(0, "insert update create alter drop describe") || says(0, "select delete") && case.position("from").is_some()
}

fn habit(case: &Case, name: &str) -> Option<Advice> {
    let text = Text(case.language);
    if is_sql(case) {
        return Some(say(text.sql(), &[]));
    }
    if is_one_of(name, "ls ll dir show list") {
        return Some(say(text.listing(), &[]).suggest("SCAN 0", &[]).suggest("KEYS *", &[]));
    }
    if is_one_of(name, "redis-server redis-benchmark sudo docker brew apt apt-get yum systemctl npm pip curl pwd") {
        return Some(say(text.shell(), &[]).suggest("PING", &[]));
    }
    if name.contains('(') {
        return Some(say(text.call(), &[]));
    }
    let (meant, _) =
        GUESSES.split(',').filter_map(|row| row.split_once(' ')).find(|(_, guesses)| is_one_of(name, guesses))?;
    let fix = case.renamed(meant);
    let fix = if case.doc_of(&fix).is_some() { case.sound(fix) } else { Some(fix) };
    Some(say(text.called(), &[&shown(case.word(0)), meant]).offer(fix))
}

fn slip(case: &Case, name: &str) -> Option<Advice> {
    let text = Text(case.language);
    let names = || case.commands.iter().map(|doc| doc.name.as_str());
    let near = closest(name.as_bytes(), &mut names().filter(|name| !name.contains('|')).chain(["help", "clear"]));
    if let Some(advice) = respell(case, 0, &near, true) {
        return Some(advice);
    }
    if let Some(fix) = unglued(case) {
        return Some(say(text.missing_space(), &[&shown(&fix[0])]).offer(Some(fix)));
    }
    let owners = names().filter(|owned| owned.split_once('|').is_some_and(|(_, own)| own == name));
    let fixes = owners.filter_map(|owned| case.sound(case.renamed(&owned.replace('|', " ").to_ascii_uppercase())));
    let belongs = fixes
        .take(MOST_OFFERED)
        .fold(say(text.belongs(), &[&shown(case.word(0))]), |advice, fix| advice.offer(Some(fix)));
    if belongs.fixes.is_empty() { respell(case, 0, &near, false) } else { Some(belongs) }
}

/// The line with a space after the name that its first word begins with. Many plain words begin with one by chance.
fn unglued(case: &Case) -> Option<Command> {
    let word = case.word(0);
    let split = |end: usize| case.sound(case.splice(0, 1, &[&word[..end].to_ascii_uppercase(), &word[end..]]));
    let capitals = word.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    let is_plain = word.iter().all(u8::is_ascii_alphabetic);
    let by_case = Some(capitals).filter(|&end| end < word.len()).and_then(split);
    // The longest name wins, so that `hgetalluser:1` is not taken for HGET.
    let mut splits = (3..word.len().min(24)).rev().filter_map(split);
    by_case.or_else(|| splits.find(|fix| !is_plain || case.doc_of(fix).is_some_and(|doc| doc.name.contains('|'))))
}

/// Offers the line with each of `near` in place of one word; if `strict`, only those that its arguments suit.
pub fn respell(case: &Case, at: usize, near: &[&str], strict: bool) -> Option<Advice> {
    let text = Text(case.language);
    let lines = near.iter().map(|word| case.splice(at, 1, &[word.to_ascii_uppercase().as_bytes()]));
    let suits = |line: &Command| !strict || case.doc_of(line).is_none() || case.sound(line.clone()).is_some();
    let lines: Vec<Command> = lines.filter(suits).take(MOST_OFFERED).collect();
    let question = if lines.len() == 1 { text.did_you_mean() } else { text.any_of_these() };
    let advice = say(question, &[&shown(&lines.first()?[at])]);
    Some(lines.into_iter().fold(advice, |advice, line| advice.offer(Some(line))))
}

/// For a command that has subcommands, and was given none of them.
pub fn unknown_subcommand(case: &Case) -> Option<Advice> {
    let own = case.subcommands(case.name());
    let near = closest(case.word(1), &mut own.iter().copied());
    let help =
        || say(Text(case.language).subcommand(), &[&case.title()]).offer(Some(spell(&(case.title() + " HELP"), &[])));
    respell(case, 1, &near, true).or_else(|| respell(case, 1, &near, false)).or_else(|| (!own.is_empty()).then(help))
}
