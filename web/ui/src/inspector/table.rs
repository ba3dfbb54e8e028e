//! A page of any value but a string, or of a stream's groups, consumers or pending entries.

use super::key::KeyPage;
use super::moment;
use crate::controls::{Icon, icon_button, tag, toggle};
use crate::countdown::local_time;
use crate::editors::{Action, Kind, Words};
use crate::readable::{duration, excerpt, number, size};
use crate::selection::viewpoint::{PAGE, Viewpoint};
use glasskey_protocol::view::{Excerpt, Item, KeyView, LONGEST_FILTER, Part};
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    rank: "Rank", "排名";
    layer: "Layer", "层";
    items: "Items", "已添加";
    bits: "Bits", "位数";
    hashes: "Hashes", "哈希数";
    fields: "Fields", "字段";
    entries: "Entries", "条目";
    groups: "Groups", "消费者组";
    consumers: "Consumers", "消费者";
    pending: "Pending", "待确认";
    lag: "Lag", "积压";
    idle: "Idle", "空闲";
    deliveries: "Deliveries", "投递次数";
    last_id: "Last ID", "最后的 ID";
    actions: "Actions", "操作";
    find: "Find in value", "在值中查找";
    highest_first: "Highest first", "从高到低";
    newest_first: "Newest first", "从新到旧";
    in_all(size: &str): "{size} in all", "共 {size}";
    place(longitude: &str, latitude: &str): "lon {longitude}, lat {latitude}", "经度 {longitude}，纬度 {latitude}";
    searching(percent: u32): "Searching… {percent}%", "正在查找… {percent}%";
    no_match: "Nothing matches.", "没有匹配的内容。";
    nothing: "None yet.", "暂无内容。";
}

/// With no more rows than this, there is nothing to look for.
const FEW: u32 = 8;

/// The columns and buttons of one kind of row.
#[derive(Default)]
struct Layout {
    position: Option<&'static str>,
    name: &'static str,
    value: Option<&'static str>,
    figures: Vec<&'static str>,
    on_rows: &'static [Action],
    on_all: &'static [Action],
}

fn layout(text: Text, kind: Kind, part: Part) -> Layout {
    use Action::*;
    let words = Words(text.0);
    let element = |name, value| Layout { name, value, on_rows: &[Open, Remove], on_all: &[Add], ..Layout::default() };
    let counted =
        |name, value, figures, on_rows, on_all| Layout { position: None, name, value, figures, on_rows, on_all };
    match (kind, part) {
        (Kind::Hash, _) => element(words.field(), Some(words.value())),
        (Kind::Array, _) => element(words.index(), Some(words.value())),
        (Kind::Set, _) => element(words.member(), None),
        (Kind::SortedSet | Kind::Geo, _) => {
            Layout { position: Some(text.rank()), ..element(words.member(), Some(words.score())) }
        }
        (Kind::Bloom, _) => {
            let figures = vec![text.items(), words.capacity(), text.bits(), text.hashes()];
            Layout { position: Some(text.layer()), ..counted(words.error_rate(), None, figures, &[], &[Add, Test]) }
        }
        (Kind::Stream, Part::Value) => Layout { on_all: &[Add, Trim], ..element("ID", Some(text.fields())) },
        (Kind::Stream, Part::Groups) => {
            let figures = vec![text.consumers(), text.pending(), text.lag()];
            counted(words.group(), Some(text.last_id()), figures, &[MoveGroup, DestroyGroup], &[CreateGroup])
        }
        (Kind::Stream, Part::Consumers) => {
            counted(words.consumer(), None, vec![text.pending(), text.idle()], &[DeleteConsumer], &[ReadGroup])
        }
        (Kind::Stream, Part::Pending) => {
            counted("ID", Some(words.consumer()), vec![text.deliveries(), text.idle()], &[Ack, Claim], &[ReadGroup])
        }
        _ => {
            Layout { position: Some(words.index()), on_rows: &[Open, Insert, Remove], ..element(words.element(), None) }
        }
    }
}

impl KeyPage<'_> {
    fn part(&self) -> Part {
        if self.kind == Kind::Stream { self.query.part } else { Part::Value }
    }

    pub(super) fn table(&self, view: &KeyView) -> Html {
        let (text, words, page) = (Text(self.language), Words(self.language), &view.page);
        let layout = layout(text, self.kind, self.part());
        let timed = page.items.iter().any(|item| item.ttl.is_some());
        let heading = |class, label: Option<&str>| label.map(|label| tag("th", class, label));
        let figures = layout.figures.iter().copied().chain(timed.then_some(words.ttl()));
        let headings =
            [heading("gk-position", layout.position), heading("", Some(layout.name)), heading("", layout.value)]
                .into_iter()
                .chain(figures.map(|label| heading("gk-figures", Some(label))));
        let status = match page.searched {
            Some(percent) => text.searching(percent),
            None if !page.items.is_empty() => String::new(),
            None if self.query.filter.is_empty() => text.nothing().into(),
            None => text.no_match().into(),
        };
        let label = match self.part() {
            Part::Value => words.value(),
            Part::Groups => text.groups(),
            Part::Consumers => text.consumers(),
            Part::Pending => text.pending(),
        };
        html! {
            <section class="gk-value" tabindex="-1">
                if self.kind == Kind::Stream { <header>{self.parts(view)}</header> }
                <header>{self.tools(&layout, page.len)}</header>
                <div>{self.paging(page, PAGE)}</div>
                <div class="gk-rows">
                    <table class="gk-table" aria-label={label}>
                        <thead>
                            <tr>
                                {for headings.flatten()}
                                if !layout.on_rows.is_empty() { <th class="gk-row-actions">{tag("span", "", text.actions())}</th> }
                            </tr>
                        </thead>
                        <tbody>{for page.items.iter().map(|item| self.row(&layout, item, timed))}</tbody>
                    </table>
                </div>
                {tag("p", "gk-hint", &status)}
            </section>
        }
    }

    fn parts(&self, view: &KeyView) -> Html {
        let (text, shown) = (Text(self.language), self.query.part);
        let switch =
            |label: &str, part| toggle(label, part == shown, self.steering(move |viewpoint, _| viewpoint.show(part)));
        let groups = format!("{} {}", text.groups(), number(view.figures.first().map_or(0, |&count| count as u64)));
        let mut nodes = vec![switch(text.entries(), Part::Value), switch(&groups, Part::Groups)];
        if matches!(shown, Part::Consumers | Part::Pending) {
            let group = tag("span", "gk-group", &excerpt(&Excerpt::cut(&self.query.group, 40)));
            let switches = [switch(text.pending(), Part::Pending), switch(text.consumers(), Part::Consumers)];
            nodes.extend([Icon::CHEVRON_RIGHT.html(), group].into_iter().chain(switches));
        }
        nodes.into_iter().collect()
    }

    fn tools(&self, layout: &Layout, len: u32) -> Html {
        let (text, Viewpoint { filter, reverse, .. }) = (Text(self.language), self.viewpoint);
        let oninput = self.steering(|viewpoint, event: InputEvent| {
            viewpoint.rewind().filter = event.target_unchecked_into::<HtmlInputElement>().value();
        });
        let order = match (self.kind, self.part()) {
            (Kind::SortedSet | Kind::Geo, _) => Some(text.highest_first()),
            (Kind::Stream, Part::Value) => Some(text.newest_first()),
            _ => None,
        };
        let icon = |action| matches!(action, Action::Add | Action::CreateGroup).then_some(Icon::PLUS);
        html! {
            <>
                if len > FEW || !filter.is_empty() {
                    <input class="gk-field" type="search" aria-label={text.find()} placeholder={text.find()} value={filter.clone()}
                        autocomplete="off" autocapitalize="off" spellcheck="false" maxlength={LONGEST_FILTER} {oninput} />
                } else {
                    {tag("span", "gk-spacer", "")}
                }
                {order.map(|label| toggle(label, *reverse, self.steering(|viewpoint, _| viewpoint.rewind().reverse ^= true)))}
                {for layout.on_all.iter().map(|&action| self.action(action, icon(action)))}
            </>
        }
    }

    fn row(&self, layout: &Layout, item: &Item, timed: bool) -> Html {
        let (text, part) = (Text(self.language), self.part());
        let (is_scored, is_stream) = (matches!(self.kind, Kind::SortedSet | Kind::Geo), self.kind == Kind::Stream);
        let cell = |data: &Excerpt, aside: Option<String>| {
            let aside = if data.is_cut() { Some(text.in_all(&size(data.len))) } else { aside };
            html! { <td class="gk-data">{excerpt(data)}{aside.map(|aside| tag("small", "", &aside))}</td> }
        };
        let mut cells: Vec<_> =
            layout.position.map(|_| tag("td", "gk-position", &number(item.at))).into_iter().collect();
        cells.push(if part == Part::Groups && !item.name.is_cut() {
            let group = item.name.bytes.clone();
            let onclick = self.steering(move |viewpoint, _: MouseEvent| {
                viewpoint.group = group.clone();
                viewpoint.show(Part::Pending);
            });
            html! { <td class="gk-data"><button type="button" {onclick}>{excerpt(&item.name)}</button></td> }
        } else {
            let is_id = is_stream && matches!(part, Part::Value | Part::Pending);
            cell(&item.name, moment::of_id(&item.name.bytes).filter(|_| is_id).map(local_time))
        });
        cells.extend(layout.value.map(|_| match (&item.value, &item.figures[..]) {
            (None, _) => tag("td", "", "—"),
            (Some(score), &[Some(longitude), Some(latitude)]) if is_scored => {
                cell(score, Some(text.place(&degrees(longitude), &degrees(latitude))))
            }
            (Some(score), _) if is_scored => cell(score, moment::of_score(&score.bytes).map(local_time)),
            (Some(id), _) if part == Part::Groups => cell(id, moment::of_id(&id.bytes).map(local_time)),
            (Some(value), _) => cell(value, None),
        }));
        cells.extend(layout.figures.iter().zip(&item.figures).map(|(&label, figure)| {
            let shown = match *figure {
                None => "—".into(),
                Some(idle) if label == text.idle() => duration(text.0, idle + self.age - 999.0),
                Some(count) => number(count as u64),
            };
            tag("td", "gk-figures", &shown)
        }));
        let ttl = item.ttl.map(|ttl| duration(text.0, ttl - self.age));
        cells.extend(timed.then(|| tag("td", "gk-figures", &ttl.unwrap_or_default())));
        // A command needs all of a group's or a consumer's name, and only elements can be looked up from a part.
        let actions = layout.on_rows.iter().filter(|_| part == Part::Value || !item.name.is_cut());
        html! {
            <tr>
                {for cells}
                if !layout.on_rows.is_empty() { <td class="gk-row-actions">{for actions.map(|&action| self.row_action(action, item))}</td> }
            </tr>
        }
    }

    fn row_action(&self, action: Action, item: &Item) -> Html {
        let words = Words(self.language);
        let (icon, verb) = match action {
            Action::Open if self.kind == Kind::Stream => {
                (Icon("M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4"), words.view())
            }
            Action::Open | Action::MoveGroup => (Icon::PENCIL, words.action(action)),
            Action::Insert => (Icon::PLUS, words.insert()),
            Action::Ack => (Icon::CHECK, words.ack()),
            Action::Claim => (Icon("M2.5 8h8M7.5 5l3 3-3 3M13.5 3v10"), words.claim()),
            _ => (Icon::BIN, words.action(action)),
        };
        icon_button(icon, &words.action_on(verb, &item.name), self.opening(action, Some(item)))
    }
}

/// To five places, which is about a metre.
fn degrees(angle: f64) -> String {
    let scaled = (angle.abs() * 1e5).round() as u32;
    format!("{}{}.{:05}", if angle < 0.0 && scaled > 0 { "-" } else { "" }, scaled / 100_000, scaled % 100_000)
}
