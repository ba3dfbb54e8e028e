//! A listpack's bytes, entry by entry.

use super::toolkit::{Figure, Unit, clip, pager};
use crate::console::{Command, command};
use crate::controls::{Icon, Look, button};
use crate::i18n::Language;
use crate::readable::{counted, excerpt, hex, number};
use glasskey_protocol::view::{ListpackView, PackedEntry};
use yew::prelude::*;

strings! {
    title: "Listpack", "紧凑列表 listpack";
    name(key: &str): "Listpack of {key}", "紧凑列表：{key}";
    caption:
        "A small collection is one run of bytes with no pointers: each entry is a tag, its data and its own length, so it can be read from either end.",
        "小集合就是一段没有指针的连续字节：每个条目由编码标记、数据和自身长度组成，因此从两端都能读取。";
    timed_caption:
        "Once a field has a TTL, each field in the run of bytes is followed by its value and its expiry time (0 for none), soonest first.",
        "只要有字段设置了过期时间，这段字节里的每个字段后面就跟着它的值和过期时刻（0 表示永不过期），先过期的排在前面。";
    sorted_caption(limit: &str):
        "A sorted set this small has no skiplist yet: up to {limit} short members lie in one run of bytes in score order, each followed by its score.",
        "这么小的有序集合还用不上跳表：不超过 {limit} 个短成员按分值顺序排在一段连续字节里，每个成员后面紧跟它的分值。";
    prompt: "Point at an entry to decode its bytes.", "指向条目可解读它的字节。";
    convert: "Make it a skiplist", "转换为跳表";
    byte: "byte", "字节";
    entries(count: &str): "{count} entries", "{count} 个条目";
    size: "size", "总字节";
    count: "count", "条目数";
    end: "end", "结尾";
    tag: "tag", "编码标记";
    data: "data", "数据";
    length: "entry length", "条目长度";
    skipped(count: &str): "{count} more", "略 {count} 个";
    size_hint: "The size of the whole listpack, low byte first.", "整个紧凑列表的字节数，低位字节在前。";
    count_hint: "The number of entries, low byte first.", "条目的个数，低位字节在前。";
    end_hint: "The byte ff marks the end.", "字节 ff 表示结束。";
    text_hint(offset: u32, len: &str, value: &str):
        "At byte {offset}: a string of {len}, {value}", "偏移 {offset}：{len}的字符串 {value}";
    integer_hint(offset: u32, len: &str, value: &str):
        "At byte {offset}: the integer {value}, packed into {len}", "偏移 {offset}：整数 {value}，只占 {len}";
}

/// The elements to ask for.
pub const WINDOW: u32 = 12;
/// Data beyond this many bytes of an entry is counted instead of drawn.
const DATA_SHOWN: usize = 10;

/// Bytes that mean one thing.
#[derive(Debug, Default, PartialEq)]
struct Field {
    label: String,
    hint: Option<String>,
    /// Each with its class.
    cells: Vec<(&'static str, String)>,
}

/// Fields that stay on one line where they can: the header, an element's entries, the end.
#[derive(Debug, PartialEq)]
struct Group {
    class: &'static str,
    fields: Vec<Field>,
}

fn cells<'a>(class: &'static str, bytes: &'a [u8]) -> impl Iterator<Item = (&'static str, String)> + 'a {
    bytes.iter().map(move |&byte| (class, hex(byte)))
}

fn entry(text: Text, entry: &PackedEntry) -> Field {
    let label = entry.integer.clone().unwrap_or_else(|| excerpt(&entry.data));
    let bytes = |count: u32| counted(text.0, count, text.byte());
    let hint = match &entry.integer {
        Some(digits) => text.integer_hint(entry.offset, &bytes(entry.head.len() as u32 + entry.data.len), digits),
        None => text.text_hint(entry.offset, &bytes(entry.data.len), &clip(&label, 48)),
    };
    let len = entry.data.len as usize;
    let shown = if len > DATA_SHOWN { DATA_SHOWN - 2 } else { len };
    let rest = (shown < len).then(|| ("gk-byte-rest", format!("+{}", len - shown)));
    let data = cells("gk-byte-data", &entry.data.bytes[..shown]).chain(rest);
    let cells = cells("gk-byte-tag", &entry.head).chain(data).chain(cells("gk-byte-back", &entry.back)).collect();
    Field { label, hint: Some(hint), cells }
}

fn layout(view: &ListpackView, text: Text) -> Vec<Group> {
    let frame =
        |label: String, hint: &str, bytes| Field { label, hint: Some(hint.into()), cells: cells("", bytes).collect() };
    let skipped = |count: u32| {
        let field =
            Field { label: text.skipped(&number(count)), hint: None, cells: vec![("gk-byte-rest", "⋯".into())] };
        (count > 0).then(|| Group { class: "gk-framing", fields: vec![field] })
    };
    let size = frame(format!("{} {}", text.size(), number(view.size)), text.size_hint(), &view.header[..4]);
    let count = frame(text.count().into(), text.count_hint(), &view.header[4..]);
    let mut groups = vec![Group { class: "gk-framing", fields: vec![size, count] }];
    groups.extend(skipped(view.first));
    let mut at = view.first;
    for entries in view.entries.chunks(view.width as usize) {
        let class = if view.followed == Some(at) { "gk-followed" } else { "" };
        groups.push(Group { class, fields: entries.iter().map(|packed| entry(text, packed)).collect() });
        at += 1;
    }
    groups.extend(skipped(view.len - at));
    groups.push(Group { class: "gk-framing", fields: vec![frame(text.end().into(), text.end_hint(), &[0xff])] });
    groups
}

/// Any ZADD converts a listpack that is over the limit, and nothing converts it back. This one can change no score.
fn conversion(key: &[u8], view: &ListpackView) -> Option<Vec<Command>> {
    let (limit, first) = (view.max_len?, view.entries.first()?);
    let member = first.integer.as_ref().map_or(&first.data.bytes[..], String::as_bytes);
    let set_limit = |limit: u64| command(&[&"CONFIG", &"SET", &"zset-max-listpack-entries", &limit.to_string()]);
    let touch = command(&[&"ZADD", &key, &"XX", &"GT", &"-inf", &member]);
    Some(vec![set_limit(0), touch, set_limit(limit), command(&[&"OBJECT", &"ENCODING", &key])])
}

pub struct Subject<'a> {
    pub key: &'a [u8],
    pub name: &'a str,
    pub kind: &'a str,
}

pub fn figure(
    language: Language,
    subject: &Subject,
    view: &ListpackView,
    go: &Callback<u32>,
    run: &Callback<Vec<Command>>,
) -> Html {
    let text = Text(language);
    let field = |field: Field| {
        html! {
            <div class="gk-packed" data-hint={field.hint}>
                <span aria-hidden="true">{for field.cells.into_iter().map(|(class, cell)| html! { <i {class}>{cell}</i> })}</span>
                <b>{field.label}</b>
            </div>
        }
    };
    let group = |group: Group| html! { <li class={group.class}>{for group.fields.into_iter().map(field)}</li> };
    let legend = [("gk-byte-tag", text.tag()), ("gk-byte-data", text.data()), ("gk-byte-back", text.length())];
    let convert = conversion(subject.key, view)
        .map(|commands| button(Look::Primary, Some(Icon::PLAY), text.convert(), run.reform(move |_| commands.clone())));
    let tools = html! {
        <>
            {pager(language, view.first, view.entries.len() as u32 / view.width, view.len, Unit::Element, go)}
            <div class="gk-legend">
                {for legend.map(|(class, label)| html! { <span><i {class} />{label}</span> })}
                {convert}
            </div>
        </>
    };
    let facts = [counted(language, view.size, text.byte()), text.entries(&number(view.len * view.width))];
    let caption = match (view.max_len, view.width) {
        (Some(limit), _) => text.sorted_caption(&number(limit)),
        (_, 3) => text.timed_caption().into(),
        _ => text.caption().into(),
    };
    html! {
        <Figure name={text.name(subject.name)} title={text.title()} tint={subject.kind.to_owned()} facts={facts.join(" · ")}
            {caption} prompt={text.prompt()} {tools}>
            <ol class="gk-listpack">{for layout(view, text).into_iter().map(group)}</ol>
        </Figure>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glasskey_protocol::Bytes;
    use glasskey_protocol::view::Excerpt;
    use glasskey_protocol::words::join;

    fn view() -> ListpackView {
        let packed = |head: u8, data: &[u8], back: u8, integer: Option<&str>| PackedEntry {
            offset: 0,
            head: Bytes::from([head]),
            data: Excerpt::new(data),
            back: Bytes::from([back]),
            integer: integer.map(Into::into),
        };
        let entries = vec![packed(0x83, b"a b", 4, None), packed(7, b"", 1, Some("7"))];
        let header = Bytes::from([14, 0, 0, 0, 2, 0]);
        ListpackView { header, size: 14, len: 1, width: 2, entries, max_len: Some(99), ..ListpackView::default() }
    }

    #[test]
    fn every_byte_is_drawn_in_order() {
        let groups = layout(&view(), Text(Language::English));
        let fields = || groups.iter().flat_map(|group| &group.fields);
        let bytes: Vec<&str> = fields().flat_map(|field| &field.cells).map(|(_, cell)| cell.as_str()).collect();
        assert_eq!(bytes.join(" "), "0e 00 00 00 02 00 83 61 20 62 04 07 01 ff");
        assert!(fields().map(|field| &field.label).eq(["size 14", "count", "a b", "7", "end"]));
    }

    #[test]
    fn elements_outside_the_window_are_counted() {
        let groups = layout(&ListpackView { len: 10, first: 4, ..view() }, Text(Language::English));
        assert!(groups.iter().map(|group| &group.fields[0].label).eq(["size 14", "4 more", "a b", "5 more", "end"]));
    }

    #[test]
    fn conversion_puts_the_limit_back() {
        let lines: Vec<String> = conversion(b"z", &view()).unwrap().iter().map(|command| join(command)).collect();
        assert_eq!(lines[1..3], ["ZADD z XX GT -inf \"a b\"", "CONFIG SET zset-max-listpack-entries 99"]);
        assert_eq!(conversion(b"h", &ListpackView { max_len: None, ..view() }), None);
    }
}
