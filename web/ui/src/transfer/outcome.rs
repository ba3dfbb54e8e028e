//! A transfer's progress, report and failure, written for people.

use super::Step;
use crate::controls::{Icon, progress, tag};
use crate::i18n::Language;
use crate::readable::{self, number};
use glasskey_protocol::transfer::{Cause, Failure, Format, ModuleKeys, Progress, Report, Warning};
use yew::prelude::*;

strings! {
    starting: "Starting…", "正在准备…";
    reading: "Reading the file…", "正在读取文件…";
    loading: "Loading the keys…", "正在载入键…";
    saving: "Saving…", "正在保存…";
    writing: "Writing the keys…", "正在写出键…";

    script: "Command script", "命令脚本";
    container: "Glasskey workspace", "Glasskey 工作区";
    format: "Format", "格式";
    server: "Written by", "来源";
    keys: "Keys", "键";
    replaced: "Keys replaced", "被替换的键";
    expired: "Expired keys left out", "已过期而略去的键";
    expired_fields: "Expired fields left out", "已过期而略去的字段";
    skipped: "Module keys skipped", "已跳过的模块键";
    libraries: "Function libraries", "函数库";

    truncated_tail(file: &str, byte: &str): "The unfinished end of {file}, from byte {byte} on, was left out.", "{file} 从第 {byte} 字节起未完成的结尾已被略去。";
    module_data(module: &str): "What the module type {module} saved apart from keys, such as a search index, was left out.", "模块类型 {module} 在键之外保存的内容（如搜索索引）已被略去。";
    bloom(count: &str): "The file has Bloom filters ({count}). Redis can load them only if it has the RedisBloom module.", "文件中含有布隆过滤器（{count} 个）。Redis 必须装有 RedisBloom 模块才能载入它们。";

    key: "Key", "键";
    database: "Database", "数据库";
    module: "Module type", "模块类型";
    module_keys: "Keys of modules", "模块的键";
    more(count: &str): "and {count} more", "另有 {count} 个";

    line(line: &str): "line {line}", "第 {line} 行";
    byte(byte: &str): "byte {byte}", "第 {byte} 字节";
    comma: ", ", "，";
    colon: ": ", "：";
    empty: "There is nothing in the file.", "文件是空的。";
    unknown: "This is not an RDB file, an AOF or a command script.", "这不是 RDB 文件、AOF 或命令脚本。";
    archive(kind: &str): "This is a {kind} archive. Unpack it, and import what is inside.", "这是 {kind} 压缩包。请先解压，再导入其中的文件。";
    several: "Import one file at a time, or the parts of one AOF together with its manifest.", "请一次导入一个文件，或将同一个 AOF 的各个部分连同清单文件一起导入。";
    missing(name: &str): "The manifest lists {name}, which is not among the files. Choose the whole folder.", "清单中列出了 {name}，但所选文件中没有它。请选择整个文件夹。";
    newer(version: u32): "The file has format version {version}, which is newer than Glasskey can read.", "文件的格式版本是 {version}，比 Glasskey 能读取的更新。";
    truncated: "The file ends too soon. It may not have been copied whole.", "文件提前结束，可能没有复制完整。";
    unfinished(bytes: &str): "The file ends in the middle of a command or a transaction, as after a crash. The unfinished part is {bytes}.", "文件在一条命令或一个事务的中途结束，崩溃后常会如此。未完成的部分有 {bytes}。";
    checksum: "The checksum does not match, so the file is damaged.", "校验和不符，文件已损坏。";
    damaged(detail: &str): "The file cannot be read: {detail}", "无法读取该文件：{detail}";
    command(detail: &str): "A command was refused: {detail}", "有命令被拒绝：{detail}";
    modules(count: &str): "The file has keys of Redis modules that Glasskey lacks ({count}).", "文件中有 {count} 个键属于 Glasskey 没有的 Redis 模块。";
    file_limit(limit: u64): "One import can be {limit} MiB at most.", "一次最多导入 {limit} MiB。";
    data_limit(limit: u64): "The data would pass this workspace's limit of {limit} MiB.", "数据将超出此工作区 {limit} MiB 的上限。";
    cancelled: "It was cancelled.", "已取消。";
    unavailable(detail: &str): "It could not be done: {detail}", "无法完成：{detail}";
    no_room: "The browser's storage has no room for it. Delete a workspace or some keys, or free some disk space.", "浏览器的存储空间不足。请删除某个工作区或一些键，或释放磁盘空间。";
    interrupted: "The engine was restarted before it could answer.", "引擎在答复之前被重启了。";
}

/// How the browser says that storage is full, and how a store does that has given up asking.
const NO_ROOM: [&str; 2] = ["QuotaExceededError", "storage is too full"];

/// The failure in a sentence, after the place that it was found.
pub fn explain(failure: &Failure, language: Language) -> String {
    let text = Text(language);
    let cause = match &failure.cause {
        Cause::Empty => text.empty().into(),
        Cause::UnknownFormat => text.unknown().into(),
        Cause::Archive { kind } => text.archive(kind),
        Cause::SeveralFiles => text.several().into(),
        Cause::MissingPart { name } => text.missing(name),
        Cause::NewerFormat { version } => text.newer(*version),
        Cause::Truncated => text.truncated().into(),
        Cause::TruncatedTail { bytes } => text.unfinished(&readable::size(*bytes as u32)),
        Cause::Checksum => text.checksum().into(),
        Cause::Damaged { detail } => text.damaged(detail),
        Cause::Command { detail } => text.command(detail),
        Cause::Modules(keys) => text.modules(&number(keys.count)),
        Cause::FileTooLarge { limit } => text.file_limit(limit >> 20),
        Cause::DataTooLarge { limit } => text.data_limit(limit >> 20),
        Cause::Cancelled => text.cancelled().into(),
        Cause::Unavailable { detail } if NO_ROOM.iter().any(|sign| detail.contains(sign)) => text.no_room().into(),
        Cause::Unavailable { detail } => text.unavailable(detail),
        Cause::Interrupted => text.interrupted().into(),
    };
    let line = failure.line.map(|line| text.line(&number(line)));
    let at = line.or(failure.byte.map(|byte| text.byte(&number(byte))));
    match (failure.file.as_str(), at) {
        ("", None) => cause,
        ("", Some(at)) => at + text.colon() + &cause,
        (file, None) => [file, text.colon(), &cause].concat(),
        (file, Some(at)) => [file, text.comma(), &at, text.colon(), &cause].concat(),
    }
}

pub fn format_name(format: Format, language: Language) -> &'static str {
    match format {
        Format::Rdb => "RDB",
        Format::Aof => "AOF",
        Format::Script => Text(language).script(),
        Format::Container => Text(language).container(),
    }
}

/// None is before the first step.
pub fn under_way(step: Option<Step>, language: Language) -> Html {
    let text = Text(language);
    let (label, done) = match step {
        None => (text.starting(), None),
        Some(Step::Reading(done)) => (text.reading(), Some(done)),
        Some(Step::Loading(done)) => (text.loading(), Some(done)),
        Some(Step::Saving) => (text.saving(), None),
        Some(Step::Writing(done)) => (text.writing(), Some(done)),
    };
    let thousandths = done.map(|Progress { done, total }| (done * 1000 / total.max(1)) as u32);
    html! { <><p role="status">{label}</p>{progress(label, thousandths)}</> }
}

pub fn note(icon: Icon, tone: &'static str, message: &str) -> Html {
    html! { <p class="gk-finding" data-tone={tone} role="status">{icon.html()}{tag("span", "", message)}</p> }
}

pub fn report(headline: &str, report: &Report, language: Language) -> Html {
    let text = Text(language);
    let mut format = format_name(report.format, language).to_owned();
    if let (Format::Rdb, Some(version)) = (report.format, report.version) {
        format = format + " " + &number(version);
    }
    let count = |count: u64| (count > 0).then(|| number(count));
    let facts = [
        (text.keys(), Some(number(report.keys))),
        (text.replaced(), count(report.replaced)),
        (text.expired(), count(report.expired)),
        (text.expired_fields(), count(report.expired_fields)),
        (text.skipped(), count(report.skipped.count)),
        (text.libraries(), count(report.libraries)),
        (text.format(), Some(format)),
        (text.server(), report.server.clone()),
    ];
    let facts = facts.iter().filter_map(|(name, value)| Some([tag("dt", "", name), tag("dd", "", value.as_ref()?)]));
    let warnings = report.warnings.iter().map(|warning| match warning {
        Warning::TruncatedTail { file, byte } => text.truncated_tail(file, &number(*byte)),
        Warning::BloomFilters { count } => text.bloom(&number(*count)),
        Warning::ModuleData { module } => text.module_data(module),
        Warning::Note { text } => text.clone(),
    });
    html! {
        <>
            {note(Icon::CHECK, "good", headline)}
            <dl class="gk-report">{facts.flatten().collect::<Html>()}</dl>
            {warnings.map(|warning| note(Icon::ALERT, "warning", &warning)).collect::<Html>()}
        </>
    }
}

pub fn module_keys(keys: &ModuleKeys, language: Language) -> Html {
    let text = Text(language);
    let row =
        |cell, cells: [&str; 3]| html! { <tr>{cells.iter().map(|text| tag(cell, "", text)).collect::<Html>()}</tr> };
    let rows = keys.keys.iter().map(|key| row("td", [&readable::name(&key.key), &number(key.db), &key.module]));
    let tally: Vec<_> =
        keys.modules.iter().map(|module| [&module.name, " × ", &number(module.count)].concat()).collect();
    let unlisted = keys.count - keys.keys.len() as u64;
    html! {
        <>
            <div class="gk-listing" tabindex="0" role="region" aria-label={text.module_keys()}>
                <table>
                    <thead>{row("th", [text.key(), text.database(), text.module()])}</thead>
                    <tbody>{rows.collect::<Html>()}</tbody>
                </table>
                {(unlisted > 0).then(|| tag("p", "gk-hint", &text.more(&number(unlisted))))}
            </div>
            {(unlisted > 0).then(|| tag("p", "gk-hint", &tally.join(text.comma())))}
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_begins_with_its_place() {
        let english = |failure| explain(&failure, Language::English);
        assert_eq!(english(Cause::Cancelled.into()), "It was cancelled.");
        assert_eq!(english(Cause::Empty.in_file("a")), "a: There is nothing in the file.");
        assert!(english(Cause::Truncated.at_byte("dump.rdb", 1234)).starts_with("dump.rdb, byte 1,234: The file ends"));
        let refused = Cause::Command { detail: "ERR x".into() }.at_line("a.redis", 3);
        assert_eq!(explain(&refused, Language::Chinese), "a.redis，第 3 行：有命令被拒绝：ERR x");
    }
}
