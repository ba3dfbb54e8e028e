//! From turns to the rows of the diagram. A transaction or a script opens, has its commands, and closes.

use glasskey_protocol::view::{ClientsView, Queue, Turn, TurnKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    Open,
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Piped {
    No,
    First,
    Later,
}

/// Its place in a run of pipelined commands, whose replies go back together.
#[derive(Clone, Copy, PartialEq)]
pub enum Batch {
    No,
    Held,
    Last,
}

pub struct Beat<'a> {
    pub turn: &'a Turn,
    pub part: Part,
    /// The command in whose course it happened.
    pub parent: Option<&'a Turn>,
    /// How many transactions and scripts it is inside.
    pub depth: usize,
    /// How many commands ran between the last beat and this, and are not drawn.
    pub skipped: u64,
    /// How many more only joined its client's queue.
    queued_unseen: u32,
    pub piped: Piped,
    pub batch: Batch,
    /// After it: the last turn of each client that is watching, queueing or blocked, and the queues on keys.
    pub engaged: Vec<&'a Turn>,
    pub queues: &'a [Queue],
}

impl Beat<'_> {
    pub fn not_drawn(&self) -> u64 {
        self.skipped + u64::from(self.queued_unseen)
    }

    /// Whether an arrow goes from the client to the thread.
    pub fn is_request(&self) -> bool {
        use TurnKind::*;
        self.depth == 0 && self.part != Part::Close && matches!(self.turn.kind, Ran | Queued | Refused | Blocked)
    }

    /// A request with its reply in the same row.
    fn is_answered(&self) -> bool {
        self.is_request() && self.part == Part::Whole && !self.turn.reply.bytes.is_empty()
    }
}

/// How many commands ran inside it.
pub fn inner_count(turn: &Turn) -> u64 {
    (turn.ended - turn.began).saturating_sub(1)
}

fn is_engaged(turn: &Turn) -> bool {
    let stance = &turn.stance;
    turn.kind != TurnKind::Left && (turn.kind == TurnKind::Blocked || stance.watches > 0 || stance.queued.is_some())
}

#[derive(Default)]
struct Writer<'a> {
    beats: Vec<Beat<'a>>,
    /// How many commands are accounted for.
    ran: u64,
}

impl<'a> Writer<'a> {
    /// Writes the first of `turns` with all that happened in its course, and returns the rest.
    fn write(&mut self, turns: &'a [Turn], parent: Option<&'a Turn>, depth: usize) -> &'a [Turn] {
        let [turn, rest @ ..] = turns else { return turns };
        let (mut inner, rest) = rest.split_at(rest.iter().take_while(|later| later.depth > turn.depth).count());
        let has_calls = turn.command == "exec" || turn.command.starts_with("eval") || turn.command.starts_with("fcall");
        let is_frame = has_calls && (inner_count(turn) > 0 || !inner.is_empty());
        self.push(turn, if is_frame { Part::Open } else { Part::Whole }, parent, depth);
        while !inner.is_empty() {
            inner = self.write(inner, Some(turn), depth + usize::from(is_frame));
        }
        if is_frame {
            self.push(turn, Part::Close, parent, depth);
        }
        rest
    }

    fn push(&mut self, turn: &'a Turn, part: Part, parent: Option<&'a Turn>, depth: usize) {
        let (from, to) = match part {
            Part::Whole => (turn.began, turn.ended),
            Part::Open => (turn.began, turn.began),
            Part::Close => (turn.ended.saturating_sub(1), turn.ended),
        };
        let skipped = from.saturating_sub(self.ran);
        self.ran = self.ran.max(to);
        let (mut engaged, mut queues) =
            self.beats.last().map_or((Vec::new(), &[][..]), |last| (last.engaged.clone(), last.queues));
        let own = engaged.iter().find(|other| turn.kind == TurnKind::Queued && other.client.id == turn.client.id);
        let places = own.and_then(|own| own.stance.queued).zip(turn.stance.queued);
        let queued_unseen = places.map_or(0, |(was, is)| is.saturating_sub(was + 1));
        if part != Part::Open {
            queues = &turn.queues;
            match (engaged.iter().position(|other| other.client.id == turn.client.id), is_engaged(turn)) {
                (Some(at), true) => engaged[at] = turn,
                (Some(at), false) => _ = engaged.remove(at),
                (None, true) => engaged.push(turn),
                (None, false) => {}
            }
        }
        let mut beat = Beat {
            turn,
            part,
            parent,
            depth,
            skipped,
            queued_unseen,
            piped: Piped::No,
            batch: Batch::No,
            engaged,
            queues,
        };
        let sent_before = |earlier: &&mut Beat| earlier.is_request() && earlier.turn.client.id == turn.client.id;
        if let Some(earlier) = self.beats.iter_mut().rfind(sent_before)
            && beat.is_request()
            && earlier.turn.arrival == turn.arrival
        {
            beat.piped = Piped::Later;
            earlier.piped = if earlier.piped == Piped::No { Piped::First } else { earlier.piped };
        }
        if let Some(last) = self.beats.last_mut().filter(|last| last.turn.client.id == turn.client.id)
            && beat.piped == Piped::Later
            && last.is_answered()
            && (beat.is_answered() || part == Part::Open)
        {
            (last.batch, beat.batch) = (Batch::Held, if part == Part::Open { Batch::No } else { Batch::Last });
        }
        self.beats.push(beat);
    }
}

pub fn beats(view: &ClientsView) -> Vec<Beat<'_>> {
    let (mut writer, mut turns) = (Writer::default(), &view.turns[..]);
    while !turns.is_empty() {
        turns = writer.write(turns, None, 0);
    }
    writer.beats
}

/// Whether the client is blocked after these beats. A watch can break while it waits.
pub fn is_blocked(beats: &[Beat], client: u32) -> bool {
    let last = beats.iter().rfind(|beat| beat.turn.client.id == client && beat.turn.kind != TurnKind::Broken);
    last.is_some_and(|beat| beat.turn.kind == TurnKind::Blocked)
}
