//! The timeline: nodes, their entries, and the stretches left out.

use super::film::{Film, UNKNOWN};
use super::layout::{AXIS, Frame, Layout, NODE_HEAD};
use super::{entries, fields, idle};
use crate::label::{clip, clip_end, columns};
use crate::peer::client_name;
use crate::{Act, Sprite};
use glasskey_language::readable::{number, size};
use glasskey_protocol::drawing::stream::{Action, Id, Numbering, Row, State};

strings! {
    id: "ID", "ID";
    fields: "fields", "字段";
    time: "the ID's time", "ID 中的时间";
    empty: "no entries", "没有条目";
    last_id(id: Id): "last ID {id}", "最后的 ID {id}";
    node(number: &str): "node {number}", "节点 {number}";
    freed: "node freed", "节点已释放";
    unborn: "a new node", "新节点";
    deleted(count: &str): "{count} deleted", "{count} 个已删除";
    node_hint(number: &str, entries: &str, deleted: u32, bytes: &str, base: Id):
        "Node {number}: a listpack of {bytes}, with {entries} and {deleted} deleted. It stores each ID as a difference from {base}.",
        "节点 {number}：一个 {bytes} 的 listpack，含 {entries}，另有 {deleted} 个已删除。每个 ID 都存为与 {base} 的差值。";
    more(count: &str): "{count} more", "另有 {count} 个";
    gap_hint(what: &str): "Not shown: {what}.", "未显示：{what}。";
    old(age: &str): " By its ID, it is {age} old.", "按其 ID，它产生于 {age}前。";
    shared: " Its field names are stored once, in the node's header.", "它的字段名只在节点头部存储一次。";
    flagged: " Deleted: only a flag is set, and its bytes stay until the whole node goes.", "已删除：只设置了标记，其字节要等整个节点释放时才回收。";
    gone: "not stored", "未存储";
    stop: ".", "。";
    clock: "clock, in ms", "时钟（毫秒）";
    given: "given", "指定";
    kept: "last ID's time", "上个 ID 的时间";
    sequence: "sequence", "序号";
    waiting(who: &str): "blocked, waiting: {who}", "阻塞等待中：{who}";
}

const LEFT: i32 = AXIS + 4;
/// IDs before this are counters that somebody chose, and not times.
const EARLIEST: u64 = 1_000_000_000_000;

pub fn draw(film: &Film, layout: &Layout, sprites: &mut Vec<Sprite>) {
    let (view, text) = (&film.shown, Text(film.occasion.language));
    let mut axis = Sprite::new("axis", 0, 0);
    axis.arrow("gk-thin", &[(5, layout.top), (5, layout.bottom)]);
    if view.rows.is_empty() {
        let (x, y) = ((AXIS + layout.right) / 2, layout.bottom - 30);
        axis.text("gk-note", (x, y), text.empty());
        axis.text("gk-note", (x, y + 15), clip(&text.last_id(view.last_id), (layout.right as usize - 20) / 6));
    } else {
        axis.text("gk-heading gk-start", (LEFT + 5, layout.top - 8), text.id());
        if !layout.is_tall {
            axis.text("gk-heading gk-start", (LEFT + 17 + layout.id_width, layout.top - 8), text.fields());
        }
    }
    if view.rows.iter().any(|row| time_of_day(film, layout, row.id).is_some()) {
        axis.text("gk-heading gk-end", (layout.right - 10, layout.top - 8), text.time());
    }
    sprites.push(axis);
    for (at, row) in view.rows.iter().enumerate() {
        sprites
            .extend(layout.frames.iter().find(|frame| frame.rows.start == at).map(|frame| node(film, layout, frame)));
        sprites.extend(gap(film, layout, at));
        sprites.push(entry(film, layout, row, at));
    }
    sprites.extend(gap(film, layout, view.rows.len()));
    sprites.extend(anatomy(film, layout));
    if view.waiting_count > 0 {
        let mut names: Vec<_> = view.waiting.iter().map(|peer| client_name(text.0, peer)).collect();
        let more = view.waiting_count - names.len() as u32;
        names.extend((more > 0).then(|| format!("+{}", number(more))));
        let (line, mut waiting) = (text.waiting(&names.join(", ")), Sprite::new("waiting", AXIS, layout.bottom + 4));
        waiting.rect("gk-blank gk-dashed gk-round", (0, 0), (layout.width - AXIS - 1, 21));
        waiting.text("gk-note gk-start", (9, 11), clip(&line, (layout.width as usize - 30) / 6));
        waiting.hint(line);
        sprites.push(waiting);
    }
}

fn node(film: &Film, layout: &Layout, frame: &Frame) -> Sprite {
    let (language, text) = (film.occasion.language, Text(film.occasion.language));
    let rows = &film.shown.rows[frame.rows.clone()];
    let mut sprite = Sprite::new(format!("node {}", rows[0].id), AXIS, frame.top);
    let (extent, middle) = ((layout.right - AXIS, frame.bottom - frame.top), NODE_HEAD / 2 + 1);
    let node = rows.iter().find_map(|row| row.node);
    let Some(node) = node else {
        let is_freed = film.end.rows[frame.rows.start].node.is_none();
        sprite.rect("gk-thin gk-dashed gk-round", (0, 0), extent);
        sprite.text("gk-note gk-start", (9, middle), if is_freed { text.freed() } else { text.unborn() });
        return sprite;
    };
    sprite.rect("gk-blank gk-round", (0, 0), extent);
    if node.live == UNKNOWN {
        sprite.text("gk-note gk-start gk-bold", (9, middle), text.node(&number(node.number)));
        return sprite;
    }
    let (title, live, bytes) = (text.node(&number(node.number)), entries(language, node.live), size(node.bytes));
    let deleted = (node.deleted > 0).then(|| text.deleted(&number(node.deleted)));
    let mut figures: Vec<_> = [Some(live.clone()), deleted, Some(bytes.clone())].into_iter().flatten().collect();
    while !figures.is_empty() && (columns(&title) + columns(&figures.join(" · "))) as i32 * 6 > extent.0 - 16 {
        figures.pop();
    }
    sprite.text("gk-note gk-start gk-bold", (9, middle), title);
    sprite.text("gk-note gk-end", (extent.0 - 8, middle), figures.join(" · "));
    sprite.hint(text.node_hint(&number(node.number), &live, node.deleted, &bytes, node.base));
    sprite
}

fn gap(film: &Film, layout: &Layout, at: usize) -> Option<Sprite> {
    let (gap, text, y) = (&layout.skipped[at], Text(film.occasion.language), layout.gaps[at]?);
    let parts = [
        (gap.live > 0).then(|| text.more(&number(gap.live))),
        (gap.deleted > 0).then(|| text.deleted(&number(gap.deleted))),
    ];
    let label = parts.into_iter().flatten().reduce(|live, deleted| live + " · " + &deleted);
    // A gap with no entries is there for what is still pending, or for what a trim took.
    let label = label.or((film.beat.is_over).then(|| text.gone().into()))?;
    let mut sprite = Sprite::new(format!("gap {at}"), LEFT, y);
    let is_read = film.beat.is_over
        && film.end.span.is_some_and(|span| {
            at > 0
                && film.end.rows[at - 1].id >= span.first
                && film.end.rows.get(at).is_some_and(|row| row.id <= span.last)
        });
    let class = if is_read { "gk-note gk-start gk-marked" } else { "gk-note gk-start" };
    sprite.text(class, (5, 0), clip(&format!("⋮  {label}"), (layout.right - LEFT) as usize / 5));
    match gap.live {
        0 => sprite.hint(text.gap_hint(&label)),
        _ => sprite.button(text.gap_hint(&label), Act::Go(gap.first.into())),
    }
    Some(sprite)
}

fn entry(film: &Film, layout: &Layout, row: &Row, at: usize) -> Sprite {
    let (language, text) = (film.occasion.language, Text(film.occasion.language));
    let mut sprite = Sprite::new(format!("entry {}", row.id), LEFT, layout.rows[at]);
    let was = &film.start.rows[at];
    let is_trimmed = film.beat.is_over && was.state == State::Live && row.state != State::Live;
    let is_lit = film.is_lit(row.id) || is_trimmed;
    let (width, height) = (layout.right - LEFT - 4, layout.pitch - 3);
    let class = match (row.state, is_lit) {
        (State::Live, false) => "gk-box gk-round",
        (State::Live, true) => "gk-lit gk-round",
        (State::Deleted, _) => "gk-grey gk-round",
        (State::Gone, _) => "gk-blank gk-dashed gk-round",
    };
    sprite.rect(class, (0, -height / 2), (width, height));
    if is_lit && row.state != State::Live {
        sprite.rect("gk-trail gk-dashed gk-round", (0, -height / 2), (width, height));
    }
    let is_live = row.state == State::Live;
    sprite.dot(if is_live { "gk-solid" } else { "gk-blank" }, (5 - LEFT, 0), 3);
    let mut id = row.id.to_string();
    // Neighbours differ at their ends.
    if let Some(excess @ 1..) = id.len().checked_sub(layout.id_width as usize / 7) {
        id.replace_range(..=excess, "…");
    }
    let (id_y, from) = if layout.is_tall { (-6, (5, 7)) } else { (0, (layout.id_width + 17, 0)) };
    let is_coming = row.state == State::Gone && film.end.rows[at].state == State::Live;
    if !is_live && !is_coming {
        sprite.line("gk-line", (4, id_y), (6 + columns(&id) as i32 * 7, id_y));
    }
    sprite.text(if is_live || is_coming { "gk-start gk-bold" } else { "gk-start gk-muted" }, (5, id_y), id);
    let content = if row.fields.is_empty() { text.gone().into() } else { fields(row) };
    let (class, pitch) = match (is_live, layout.is_tall || width - from.0 < 150) {
        (true, false) => ("gk-start", 7),
        (true, true) => ("gk-start gk-small", 6),
        (false, _) => ("gk-start gk-small gk-muted", 6),
    };
    let time = time_of_day(film, layout, row.id);
    let end = width - if time.is_some() { 86 } else { 4 };
    sprite.text(class, from, clip_end(&content, ((end - from.0) / pitch).max(1) as usize));
    if let Some(time) = time {
        sprite.text("gk-small gk-muted gk-end", (width - 6, 0), time);
    }

    let mut hint = format!("{}: {}{}", row.id, clip(&content, 160), text.stop());
    if (EARLIEST..=film.end.now as u64).contains(&row.id.0) {
        hint += &text.old(&idle(language, film.end.now - row.id.0 as i64));
    }
    match row.state {
        State::Deleted => hint += text.flagged(),
        State::Live if row.shares_fields => hint += text.shared(),
        _ => {}
    }
    sprite.hint(hint);
    sprite
}

/// An ID's time on the visitor's clock, where there is room for it.
fn time_of_day(film: &Film, layout: &Layout, id: Id) -> Option<String> {
    let is_time = (EARLIEST..10 * EARLIEST).contains(&id.0) && layout.right - layout.id_width > 330;
    let millis = is_time.then(|| id.0 as i64 + i64::from(film.occasion.zone) * 60_000)?;
    Some(format!(
        "{:02}:{:02}:{:02}.{:03}",
        millis / 3_600_000 % 24,
        millis / 60_000 % 60,
        millis / 1000 % 60,
        millis % 1000
    ))
}

/// Names the two parts of the ID that XADD made.
fn anatomy(film: &Film, layout: &Layout) -> Option<Sprite> {
    let (text, id) = (Text(film.occasion.language), film.end.rows.last()?.id);
    let Action::Add(numbering, _) = film.end.action else { return None };
    if layout.is_tall || film.end.named != [id] || !film.occasion.execution?.wrote || layout.gaps.last()?.is_some() {
        return None;
    }
    let mut sprite = Sprite::new("anatomy", LEFT + 5, layout.rows.last()? + 18);
    let [time, sequence] = [id.0, id.1].map(|part| part.to_string().len() as i32 * 7);
    let label = match numbering {
        Numbering::Whole if id.0 == film.occasion.execution?.time as u64 => text.clock(),
        Numbering::Whole => text.kept(),
        _ => text.given(),
    };
    if columns(label) as i32 * 5 > time + 6 {
        return None;
    }
    sprite.path("gk-thin", format!("M0 0v4h{time}v-4m7 0v4h{sequence}v-4"));
    sprite.text("gk-note", (time / 2, 13), label);
    sprite.text("gk-note gk-start", (time + 7, 13), text.sequence());
    Some(sprite)
}
