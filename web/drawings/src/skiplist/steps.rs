//! A trace as steps: what each one says, which list it shows, and what is lit.

use super::{Text, name_of};
use crate::Occasion;
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::skiplist::*;
use std::ops::Range;

/// How the marked nodes are drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mark {
    #[default]
    Lit,
    Forward,
    Backward,
    Doomed,
    /// The links where the search went down have changed, and so have the marked node's own.
    Spliced,
}

#[derive(Clone)]
pub struct Beat<'a> {
    pub sentence: String,
    pub view: &'a SkiplistView,
    /// The search that the picture is laid out around, and how many of its hops have been made.
    pub search: &'a Search,
    pub hops: usize,
    /// Whether the step is about the last of those hops.
    pub is_hop: bool,
    /// Positions.
    pub marked: Range<u32>,
    pub mark: Mark,
    pub shows_lookup: bool,
    pub coins: Option<u64>,
    /// Comparisons so far, in the skiplist and in a plain list.
    pub cost: (u32, u32),
}

pub struct Plot<'a> {
    text: Text,
    beats: Vec<Beat<'a>>,
    /// The next step, which starts as the last one was.
    next: Beat<'a>,
}

/// The list as it was while the node at `position` was out of it, and the search that then found the node's place.
pub fn without(view: &SkiplistView, position: u32) -> Option<SkiplistView> {
    let (lifted, mut view) = (view.node(position)?, view.clone());
    let onward = |to: u32, level: usize| match lifted.links.get(level) {
        Some(beyond) if to == position => beyond - 1,
        _ => to - u32::from(to > position),
    };
    view.nodes.retain(|node| node.position != position);
    for node in &mut view.nodes {
        node.position -= u32::from(node.position > position);
        node.links.iter_mut().enumerate().for_each(|(level, to)| *to = onward(*to, level));
    }
    let header = &mut view.nodes.first_mut()?.links;
    header.truncate(header.iter().filter(|&&to| to < view.len).count().max(1));
    let (levels, hops) = (header.len() as u32, &mut view.trace.searches.first_mut()?.hops);
    hops.retain(|hop| hop.level < levels);
    hops.iter_mut().for_each(|hop| hop.to = onward(hop.to, hop.level as usize));
    (view.len, view.count) = (view.len - 1, view.count - 1);
    view.first = view.first.min(view.len - view.count);
    Some(view)
}

/// The pairs of bits that are flipped, up to the first that is not 00.
pub fn pairs(coins: u64) -> Vec<&'static str> {
    let height = (coins.trailing_zeros() / 2 + 1).min(32);
    (0..height).map(|pair| ["00", "01", "10", "11"][(coins >> (2 * pair)) as usize % 4]).collect()
}

impl<'a> Plot<'a> {
    /// `before` is the list as a write found it, and `between` as it was while a node moved. There is always a step;
    /// its sentence is empty if there is nothing to tell.
    pub fn of(
        occasion: &Occasion,
        view: &'a SkiplistView,
        before: Option<&'a SkiplistView>,
        between: Option<&'a SkiplistView>,
    ) -> Vec<Beat<'a>> {
        let next = Beat {
            sentence: String::new(),
            view,
            search: &view.way,
            hops: 0,
            is_hop: false,
            marked: 0..0,
            mark: Mark::Lit,
            shows_lookup: true,
            coins: None,
            cost: (0, 0),
        };
        let mut plot = Self { text: Text(occasion.language), beats: Vec::new(), next };
        let sentence = match view.trace.task {
            Task::Score | Task::Rank => plot.ask(occasion, view),
            Task::Read | Task::Count => plot.read(view),
            Task::Placed => plot.place(occasion, view, before, between),
            _ => plot.remove(view, before),
        };
        let (cost, text) = (plot.next.cost, plot.text);
        let is_whole = !view.trace.lookup.as_ref().is_some_and(|lookup| lookup.is_one_of_many);
        let verdict = if cost.0 >= cost.1 { text.no_gain() } else { "" };
        let cost = (cost.0 > 0 && is_whole)
            .then(|| text.cost(&counted(text.0, cost.0, text.comparison()), &number(cost.1)) + verdict);

        // The last step shows the window, with the search that comes to it if there is one.
        let is_near = |search: &&Search| (view.first..=view.first + view.count).contains(&search.passed);
        let near = view.trace.searches.iter().rfind(is_near);
        let next = &mut plot.next;
        (next.view, next.search, next.hops) = (view, near.unwrap_or(&view.way), near.map_or(0, |near| near.hops.len()));
        next.marked = view.trace.start + 1..view.trace.end + 1;
        plot.say(sentence.map(|sentence| sentence + &cost.unwrap_or_default()).unwrap_or_default());
        plot.beats
    }

    fn say(&mut self, sentence: String) {
        self.beats.push(Beat { sentence, ..self.next.clone() });
    }

    fn members(&self, count: u32) -> String {
        counted(self.text.0, count, self.text.member_noun())
    }

    fn show(&mut self, view: &'a SkiplistView, search: Option<&'a Search>) {
        (self.next.view, self.next.search, self.next.hops) = (view, search.unwrap_or(&view.way), 0);
    }

    /// Shows the hash table's answer, and returns the sentence for it.
    fn look_up(&mut self, view: &'a SkiplistView) -> Option<String> {
        let lookup = view.trace.lookup.as_ref()?;
        self.show(view, view.trace.searches.first());
        self.next.marked = view.trace.start + 1..view.trace.end + 1;
        Some(match lookup.position.and_then(|position| view.node(position)) {
            Some(node) => self.text.found(&name_of(&lookup.member), lookup.bucket, &node.score),
            None => self.text.absent(&name_of(&lookup.member), lookup.bucket),
        })
    }

    /// A step for each hop, the first beginning with `lead`; or, if `is_brief`, one step that says only that.
    fn search(&mut self, view: &'a SkiplistView, search: &'a Search, mut lead: &str, is_brief: bool) {
        self.show(view, Some(search));
        // A plain list is walked once for both ends of a range, and afresh for a node that moves.
        let walked = if search.goal == Goal::Element { self.next.cost.1 } else { 0 };
        for hop in &search.hops {
            let (text, next) = (self.text, &mut self.next);
            let passed = if hop.is_followed { hop.to } else { hop.from };
            let is_last = hop.level == 0 && !hop.is_followed;
            next.cost.0 += u32::from(hop.to <= view.len);
            next.cost.1 = next.cost.1.max(walked + view.len.min(passed + u32::from(is_last)));
            (next.hops, next.is_hop) = (next.hops + 1, true);
            if !is_brief {
                let why = reason(text, view, search, hop);
                let sentence = match hop.is_followed {
                    true => text.right(hop.level + 1, &why, &number(hop.to - hop.from), &number(passed)),
                    false if is_last => text.stop(&why, &number(passed)),
                    false => text.down(hop.level + 1, &why),
                };
                self.say([std::mem::take(&mut lead), &sentence].concat());
            }
        }
        self.next.is_hop = false;
        if is_brief {
            self.say(lead.into());
        }
    }

    fn ask(&mut self, occasion: &Occasion, view: &'a SkiplistView) -> Option<String> {
        let (text, sentence) = (self.text, self.look_up(view)?);
        let Some(search) = view.trace.searches.first() else {
            let is_several = view.trace.task == Task::Score && occasion.words.len() > 3;
            return Some(sentence + text.table_alone() + if is_several { text.likewise() } else { "" });
        };
        self.say(sentence);
        self.search(view, search, "", false);
        let (rank, last) = (search.passed, view.len - 1);
        let reversed = view.trace.is_reverse.then(|| text.from_top(&number(last), &number(rank), &number(last - rank)));
        Some(text.ranked(&name_of(&search.member), &number(rank)) + &reversed.unwrap_or_default())
    }

    /// The searches that find a range.
    fn bound(&mut self, view: &'a SkiplistView) {
        let (text, trace) = (self.text, &view.trace);
        let entry =
            if trace.is_reverse && trace.task == Task::Read { trace.end.saturating_sub(1) } else { trace.start };
        for (nth, search) in trace.searches.iter().enumerate() {
            match (nth, search.goal, search.score.as_str()) {
                (0, Goal::Rank, _) => self.search(view, search, "", false),
                (0, Goal::BeforeScore, "-inf") => self.search(view, search, text.open_low(), true),
                (0, ..) => self.search(view, search, text.seek_low(), false),
                (1, Goal::AfterScore, "inf") => self.search(view, search, text.open_high(), true),
                (1, ..) => self.search(view, search, text.seek_high(), false),
                _ => self.search(view, search, &text.returns(&number(entry)), true),
            }
        }
        if trace.searches.is_empty() && trace.task == Task::Read && trace.start < trace.end {
            self.next.marked = entry + 1..entry + 2;
            self.say(if entry == 0 { text.at_head() } else { text.at_tail() }.into());
        }
    }

    fn read(&mut self, view: &'a SkiplistView) -> Option<String> {
        let (text, trace) = (self.text, &view.trace);
        if trace.is_bisected {
            self.say(text.bisected().into());
        }
        self.bound(view);
        let members = self.members(trace.end - trace.start);
        let [start, last, end] = [trace.start, trace.end.saturating_sub(1), trace.end].map(number);
        Some(match trace.task {
            Task::Count if trace.start == trace.end || trace.is_bisected => text.holds(&members),
            Task::Count => text.tallied(&end, &start, &number(trace.end - trace.start)),
            _ if trace.start == trace.end => text.nothing().into(),
            _ if trace.is_reverse => {
                self.next.mark = Mark::Backward;
                text.walked_back(&members, &last, &start)
            }
            _ => {
                self.next.mark = Mark::Forward;
                text.walked(&members, &start, &last)
            }
        })
    }

    fn flip(&mut self, lookup: &Lookup) {
        let (text, pairs) = (self.text, pairs(lookup.coins));
        self.next.coins = Some(lookup.coins);
        let height = counted(text.0, pairs.len() as u32, text.level());
        self.say(text.flipped(&name_of(&lookup.member), &pairs.join(" "), &height));
    }

    fn place(
        &mut self,
        occasion: &Occasion,
        view: &'a SkiplistView,
        before: Option<&'a SkiplistView>,
        between: Option<&'a SkiplistView>,
    ) -> Option<String> {
        let (text, lookup) = (self.text, view.trace.lookup.as_ref()?);
        let Some(node) = lookup.position.and_then(|position| view.node(position)) else { return self.look_up(view) };
        let (member, rank) = (name_of(&node.member), number(node.position - 1));
        let stands = text.stands(&member, &node.score, &rank);
        let Some(before) = before.filter(|before| before.trace.lookup.is_some()) else { return Some(stands) };
        let sentence = self.look_up(before)?;
        self.say(sentence);
        let old = before.node(before.trace.end);
        let sentence = match (before.trace.task, before.trace.searches.first()) {
            (Task::Insert, Some(search)) => {
                self.flip(lookup);
                self.search(before, search, "", false);
                self.next.mark = Mark::Spliced;
                text.inserted(&member, &rank, &counted(text.0, node.links.len() as u32, text.level()))
            }
            (Task::Move, Some(search)) => {
                let (old, between) = (old?, between?);
                self.search(before, search, text.seek_old(), false);
                self.next.mark = Mark::Doomed;
                self.say(text.lifted(&member));
                (self.next.marked, self.next.mark, self.next.shows_lookup) = (0..0, Mark::Lit, false);
                // With other members changed since, the list that the second search met is not to be had.
                if !lookup.is_one_of_many {
                    self.search(between, between.trace.searches.first()?, text.seek_new(), false);
                }
                (self.next.mark, self.next.shows_lookup) = (Mark::Spliced, true);
                text.moved(&member, &old.score, &node.score, &number(old.position - 1), &rank)
            }
            (Task::Move, None) => text.in_place(&member, &old?.score, &node.score),
            _ => stands + text.kept(),
        };
        Some(match view.len.saturating_sub(before.len) {
            added @ 2.. => sentence + &text.in_all(&self.members(added)),
            _ if lookup.is_one_of_many && occasion.execution?.wrote => sentence + text.one_of_many(),
            _ => sentence,
        })
    }

    fn remove(&mut self, view: &'a SkiplistView, before: Option<&'a SkiplistView>) -> Option<String> {
        let before = before.filter(|before| matches!(before.trace.task, Task::Remove | Task::Trim))?;
        let (text, trace) = (self.text, &before.trace);
        let count = trace.end - trace.start;
        // A pop that names several keys may have taken from another.
        if count > 0 && view.trace.task != Task::Closed {
            return None;
        }
        if trace.is_bisected {
            self.say(text.bisected().into());
        }
        match self.look_up(before) {
            Some(sentence) => self.say(sentence),
            None => self.bound(before),
        }
        if count == 0 {
            return Some(text.nothing().into());
        }
        if trace.task == Task::Remove {
            self.search(before, trace.searches.first()?, "", false);
        }
        let what = if count == 1 { name_of(&before.node(trace.end)?.member) } else { self.members(count) };
        (self.next.marked, self.next.mark) = (trace.start + 1..trace.end + 1, Mark::Doomed);
        self.say(text.doomed(&what));
        self.next.mark = Mark::Spliced;
        let gone = before.len - view.len;
        let others = (gone > count).then(|| text.removed_in_all(&self.members(gone)));
        Some(text.removed(&what, &number(trace.start)) + &others.unwrap_or_default())
    }
}

/// The comparison that decides a hop.
fn reason(text: Text, view: &SkiplistView, search: &Search, hop: &Hop) -> String {
    let Some(node) = view.node(hop.to) else { return text.null_next().into() };
    let signs =
        if matches!(search.goal, Goal::AfterScore | Goal::AfterMember) { [" > ", " ≤ "] } else { [" ≥ ", " < "] };
    let compare = |own: &str, goal: &str| [own, signs[usize::from(hop.is_followed)], goal].concat();
    let names = compare(&name_of(&node.member), &name_of(&search.member));
    match search.goal {
        Goal::Rank if hop.is_followed => text.within(&number(search.passed)),
        Goal::Rank => text.beyond(&number(search.passed)),
        Goal::BeforeMember | Goal::AfterMember => names,
        Goal::Element if node.score == search.score && node.member == search.member => {
            text.itself(&name_of(&node.member))
        }
        Goal::Element if node.score == search.score => text.tie(&node.score, &names),
        _ => compare(&node.score, &search.score),
    }
}
