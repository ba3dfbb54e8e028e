//! The drawing of one key, or of a database's table of keys, kept current.

use super::toolkit::{Framing, StoryFigure, clip, use_acts};
use crate::controls::toggle;
use crate::countdown::{date_on, use_clock, use_ticks};
use crate::i18n::{Language, use_language};
use crate::readable::{counted, excerpt, name};
use crate::selection::Pose;
use crate::workspace::use_answer;
use glasskey_drawings::peer::client_name;
use glasskey_drawings::{Act, Control, Occasion, tell};
use glasskey_protocol::drawing::{Aim, Drawing, DrawingQuery, DrawingView, Execution, Lens};
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::{Excerpt, Query, View};
use glasskey_protocol::{Bytes, format, words};
use std::mem::{Discriminant, discriminant};
use yew::prelude::*;

strings! {
    lenses: "Draw as", "画法";
    structure: "Structure", "结构";
    bitmap: "Bitmap", "位图";
    geo: "Geo", "地理位置";
    throttle: "Rate limiter", "限流器";
    algebra: "Set algebra", "集合运算";
    database(db: u32): "database {db}", "数据库 {db}";
    element: "element", "个元素";
    ran(client: &str, command: &str): "{client} ran {command}", "{client} 执行了 {command}";
    idle_keyspace: "Run a command on any key, and its way through this table is shown here.",
        "对任意键运行一条命令，这里就会显示它在这张表中的路径。";
    idle: "Run a command on this key, and what it does is shown here.", "对这个键运行一条命令，这里就会显示它做了什么。";
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub db: u32,
    /// None for the database's table of keys.
    #[prop_or_default]
    pub name: Option<Bytes>,
    /// The width that the picture may take.
    pub room: i32,
    /// Whenever this or the key changes, the drawing starts afresh, from `pose`.
    #[prop_or_default]
    pub round: u32,
    /// Asked when the first view comes, since a command may end a link's pose until then.
    #[prop_or_default]
    pub pose: Option<Callback<(), Pose>>,
    #[prop_or_default]
    pub onpose: Callback<Pose>,
    /// Hears of an act that reaches beyond the drawing, just before it is done.
    #[prop_or_default]
    pub onact: Option<Callback<Act>>,
}

/// What the visitor has asked of one key's drawing.
#[derive(Default)]
struct Steering {
    query: DrawingQuery,
    has_viewed: bool,
    turn: u64,
    /// The last turn that was not another tab's.
    own_turn: u64,
    other_turn: u64,
    /// The drawing that `mode` and `zoom` are meant for.
    kind: Option<Discriminant<Drawing>>,
    asks: u64,
    /// Another lens is shown at once, as after a command.
    choices: u64,
}

impl Steering {
    fn aim(&mut self) -> &mut Aim {
        if self.query.aim.turn != self.turn {
            self.query.aim = Aim { turn: self.turn, ..Aim::default() };
        }
        &mut self.query.aim
    }

    fn choose(&mut self, lens: Lens) {
        self.choices += 1;
        self.query.aim = Aim { turn: self.turn, lens: Some(lens), ..Aim::default() };
        (self.query.mode, self.query.zoom, self.kind) = (0, 0, None);
    }

    /// Gives back an act that is not about looking.
    fn act(&mut self, act: Act) -> Option<Act> {
        match act {
            Act::Go(first) => self.aim().first = Some(first),
            Act::Ask(command) => {
                self.asks += 1;
                let aim = self.aim();
                (aim.first, aim.ask) = (None, command.into_iter().map(Bytes::from).collect());
            }
            Act::View { mode, zoom, first } => {
                (self.query.mode, self.query.zoom) = (mode, zoom);
                let aim = self.aim();
                aim.first = first.or(aim.first);
            }
            other => return Some(other),
        }
        None
    }

    fn hear(&mut self, answered: &DrawingQuery, view: &DrawingView, pose: Option<&Callback<(), Pose>>) {
        self.turn = view.turn;
        if view
            .execution
            .as_ref()
            .is_some_and(|execution| execution.serial == view.turn && execution.client.tab.is_some())
        {
            self.other_turn = view.turn;
        } else if view.turn != self.other_turn {
            self.own_turn = view.turn;
        }
        let is_first = !std::mem::replace(&mut self.has_viewed, true);
        let opening = pose.filter(|_| is_first).map(|pose| pose.emit(())).filter(|pose| *pose != Pose::default());
        if let Some(Pose { lens, first, mode, zoom, turn }) = opening {
            let turn = turn.unwrap_or(view.turn);
            self.query.aim = Aim { turn, lens, first: (first > 0).then_some(first), ask: Vec::new() };
            if turn == view.turn || lens == Some(view.lens) {
                (self.query.mode, self.query.zoom, self.kind) = (mode, zoom, None);
            }
        } else if let Some(kind) = view.drawing.as_ref().map(discriminant).filter(|_| answered.aim == self.query.aim)
            && self.kind.replace(kind).is_some_and(|old| old != kind)
        {
            (self.query.mode, self.query.zoom) = (0, 0);
        }
    }
}

#[component]
pub fn KeyDrawing(props: &Props) -> Html {
    let (text, update, (acts, failure)) = (Text(use_language()), use_force_update(), use_acts(props.db));
    let (steering, own_room) = (use_mut_ref(Steering::default), use_state_eq(|| None));
    let clock = use_clock();
    // A calendar marks today.
    use_ticks(clock, !clock.is_real(), |date| date.get_date().into());
    use_memo((props.db, props.name.clone(), props.round), |(db, key, _)| {
        let query = DrawingQuery { db: *db, key: key.clone(), ..DrawingQuery::default() };
        steering.replace(Steering { query, ..Steering::default() });
    });
    let mut state = steering.borrow_mut();
    state.query.room = own_room.unwrap_or(props.room) as u32;
    let sent = state.query.clone();
    let Some(answer) = use_answer(Some(Query::Drawing(sent.clone().into()))) else { return Html::default() };
    let (Query::Drawing(query), View::Drawing(view)) = (answer.query, &*answer.view) else { return Html::default() };
    // For a moment after the key changes, the answer is about the one before.
    let is_current = (query.db, &query.key) == (props.db, &props.name);
    if is_current {
        state.hear(&query, view, props.pose.as_ref());
        if state.query != sent {
            update.force_update();
        }
    }
    let is_asked = query.aim.turn == view.turn && !query.aim.ask.is_empty();
    let plot = if is_asked { !state.asks } else { view.execution.as_ref().map_or(0, |execution| execution.serial) };
    let turn = state.own_turn + state.choices;
    drop(state);

    let (steered, updated, heard) = (steering.clone(), update.clone(), props.onact.clone());
    let onact = Callback::from(move |act| {
        let rest = steered.borrow_mut().act(act);
        if let Some(act) = rest {
            heard.iter().for_each(|heard| heard.emit(act.clone()));
            acts.emit(act);
        }
        updated.force_update();
    });
    let choose = Callback::from(move |lens| {
        steering.borrow_mut().choose(lens);
        update.force_update();
    });
    let lens = |&lens: &Lens| toggle(text.lens(lens), lens == view.lens, choose.reform(move |_| lens));
    let lenses = (view.lenses.len() > 1 && view.drawing.is_some()).then(|| {
        html! { <div class="gk-options" role="group" aria-label={text.lenses()}>{for view.lenses.iter().map(lens)}</div> }
    });
    let subject = query.key.as_ref().map_or_else(|| text.database(query.db), |key| excerpt(&Excerpt::new(key)));
    let idle = if query.key.is_some() { text.idle() } else { text.idle_keyspace() };
    let remark = view.execution.as_ref().map_or_else(|| idle.into(), |execution| remark(text.0, execution));
    let (shared, onpose) = (answer.view.clone(), props.onpose.clone());
    let teller = Callback::from(move |Framing { step, age, .. }| {
        let View::Drawing(view) = &*shared else { return None };
        let date = date_on(clock);
        let (zone, now) = (-date.get_timezone_offset() as i32, date.get_time() as i64);
        let story = tell(Occasion { step, age, zone, now, ..Occasion::new(text.0, &query) }, view)?;
        if is_current && step == usize::MAX {
            let first = story.controls.iter().find_map(|control| match control {
                Control::Pager { first, .. } => Some(*first),
                _ => None,
            });
            let (lens, turn) = (Some(view.lens), Some(view.turn));
            onpose.emit(Pose { lens, first: first.unwrap_or(0), mode: query.mode, zoom: query.zoom, turn });
        }
        Some(story)
    });
    html! {
        <StoryFigure {teller} view={&answer.view} room={props.room} {subject} {plot} {turn} {remark} {onact} {failure}
            onroom={move |room| own_room.set(room)} lenses={lenses.unwrap_or_default()} />
    }
}

impl Text {
    fn lens(self, lens: Lens) -> &'static str {
        match lens {
            Lens::Structure => self.structure(),
            Lens::Bitmap => self.bitmap(),
            Lens::HyperLogLog => "HyperLogLog",
            Lens::Geo => self.geo(),
            Lens::Throttle => self.throttle(),
            Lens::Algebra => self.algebra(),
        }
    }
}

/// The command, who ran it unless that was this tab, and its reply in short.
fn remark(language: Language, execution: &Execution) -> String {
    const WORDS: usize = 8;
    let text = Text(language);
    let short = |word: &Bytes| clip(&words::quote(&word[..word.len().min(400)]), 32);
    let mut line = execution.words.iter().take(WORDS).map(short).collect::<Vec<_>>().join(" ");
    if execution.is_cut || execution.words.len() > WORDS {
        line += " …";
    }
    if execution.client.label.is_none() || execution.client.tab.is_some() {
        line = text.ran(&client_name(language, &execution.client), &line);
    }
    let reply = match execution.reply() {
        None => return line,
        Some(reply) if !reply.items().is_empty() => counted(language, reply.items().len() as u64, text.element()),
        Some(Value::Status(status)) => name(&status),
        Some(reply) => format::plain(&reply, format::Options::default()),
    };
    [&line, " → ", &clip(reply.trim_end(), 48)].concat()
}
