//! A small list, set, hash or sorted set: its elements over the bytes of its listpack.

mod steps;
pub mod strip;
#[cfg(test)]
mod tests;

use crate::{Act, Control, Occasion, Scene, Story, command, gauge};
use glasskey_language::readable::counted;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::listpack::{Holder, ListpackView};
use glasskey_protocol::drawing::packed::{Entry, Fate};
use steps::Step;
use strip::{Phase, Strip};

strings! {
    title: "Listpack", "紧凑列表 listpack";
    byte: "byte", "字节";
    element: "element", "个元素";
    member: "member", "个成员";
    field: "field", "个字段";
    elements: "elements", "个元素";
    caption:
        "One run of bytes with no pointers, exactly as Redis stores it. Each entry is a tag, its data and its own length; the small numbers are offsets.",
        "一段没有指针的连续字节，与 Redis 的存储完全一致。每个条目由标记、数据和自身长度组成；下方的小数字是偏移量。";
    timed:
        " Each value is followed by its expiry time in Unix milliseconds, or 0, and the soonest comes first.",
        "每个值后面是它的过期时刻（Unix 毫秒，0 表示永不过期），先过期的排在前面。";
    sorted: " A sorted set this small has no skiplist yet.", "这么小的有序集合还用不上跳表。";
    spare:
        " For an edit at the very front, Glasskey moves the header into spare room, where Redis moves the entries.",
        "在最前面编辑时，Glasskey 把头部移到预留的空间里，而 Redis 移动的是条目。";
    limit(next: &str): "Past a limit, it becomes a {next}", "超过上限就会转换为{next}";
    convert(next: &str): "Make it a {next}", "转换为{next}";
    quicklist: "quicklist", "快速列表";
    table: "hash table", "哈希表";
    skiplist: "skiplist", "跳表";
}

pub fn story(occasion: &Occasion, view: &ListpackView) -> Story {
    let (text, pack, key) = (Text(occasion.language), &view.pack, occasion.key());
    let (tint, noun, next, lookup) = match view.holder {
        Holder::List => ("list", text.element(), text.quicklist(), "LINDEX"),
        Holder::Set => ("set", text.member(), text.table(), "SISMEMBER"),
        Holder::Hash | Holder::TimedHash => ("hash", text.field(), text.table(), "HGET"),
        Holder::SortedSet => ("zset", text.member(), text.skiplist(), "ZSCORE"),
    };
    let (steps, resting) = (steps::steps(occasion, view), Step::new(String::new(), Phase::Done, None));
    let step = steps.get(occasion.step_of(steps.len())).unwrap_or(&resting);
    let is_lit = |first: u32, count: u32, fate| {
        let meets = |rows: &std::ops::Range<u32>| rows.start < first + count && first < rows.end;
        match (&step.lit, step.fate) {
            (Some(rows), _) => meets(rows),
            (_, Some(lit)) => fate == lit,
            _ => step.phase == Phase::Done && !occasion.is_new() && view.named.iter().any(meets),
        }
    };
    let act = |index: u32, entry: &Entry| {
        let name = if view.holder == Holder::List { index.to_string().into_bytes() } else { whole(entry)? };
        Some(Act::Ask(command(&[&lookup, &key, &name])))
    };
    let picture = |phase| {
        let mut scene = Scene { width: occasion.room(), ..Scene::default() };
        let (is_passed, lights_count) = (&|row| step.passed.contains(&row), steps::is_count(occasion));
        let (language, holder) = (text.0, view.holder);
        Strip { language, pack, holder, phase, is_lit: &is_lit, is_passed, lights_count, base: 0, act: &act }
            .draw(&mut scene);
        scene
    };
    let mut scene = picture(step.phase);
    scene.height = picture(Phase::Found).height.max(picture(Phase::Done).height);
    gauge::draw(&mut scene, text.0, &text.limit(next), &view.limits);

    let size = strip::little(&pack.header[..4]);
    let note = match view.holder {
        Holder::TimedHash => text.timed(),
        Holder::SortedSet => text.sorted(),
        _ => "",
    };
    let (first, count, len) = (pack.first.into(), pack.shown.into(), view.len.into());
    let mut controls = vec![Control::Pager { first, count, len, unit: text.elements() }];
    controls.extend(conversion(key, view).map(|act| Control::Button(text.convert(next), act)));
    let shown = match occasion.before() {
        Some(Drawing::Listpack(before)) if step.phase != Phase::Done => before,
        _ => view,
    };
    let bytes = counted(text.0, strip::little(&shown.pack.header[..4]), text.byte());
    let mut facts = vec![counted(text.0, shown.len, noun), bytes];
    facts.extend((shown.holder == Holder::TimedHash).then(|| "listpackex".into()));
    Story {
        title: text.title(),
        tint,
        facts,
        steps: steps.into_iter().map(|step| step.sentence).collect(),
        scene,
        caption: [text.caption(), note, if size > 256 { text.spare() } else { "" }].concat(),
        legend: strip::legend(text.0),
        controls,
        outline: strip::outline(pack).into_iter().chain(gauge::lines(text.0, &view.limits)).collect(),
        ..Story::default()
    }
}

/// An entry as a command would name it, if all of it is in the view.
fn whole(entry: &Entry) -> Option<Vec<u8>> {
    let digits = entry.integer.map(|integer| integer.to_string().into_bytes());
    digits.or_else(|| (!entry.data.is_cut()).then(|| entry.data.bytes.to_vec()))
}

/// A write converts a listpack that is over its limit, even one that leaves every element as it was.
fn conversion(key: &[u8], view: &ListpackView) -> Option<Act> {
    let mut entries =
        view.pack.pieces.iter().filter(|piece| piece.fate != Fate::Removed).filter_map(|piece| piece.entry.as_ref());
    let name = whole(entries.next()?)?;
    let (lowered, touch) = match view.holder {
        Holder::List => (view.len, command(&[&"LSET", &key, &view.pack.first.to_string(), &name])),
        Holder::Set => (0, command(&[&"SADD", &key, &name])),
        Holder::SortedSet => (0, command(&[&"ZADD", &key, &"XX", &"GT", &"-inf", &name])),
        _ => (0, command(&[&"HSETEX", &key, &"FXX", &"KEEPTTL", &"FIELDS", &"1", &name, &whole(entries.next()?)?])),
    };
    Some(Act::Run(gauge::crossing(view.limits.first()?, lowered, touch)))
}
