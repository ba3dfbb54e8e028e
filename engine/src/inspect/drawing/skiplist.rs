//! A skiplist's window, and the searches of a command, made again with a probe.

use super::{Moment, Subject};
use crate::commands::sorted_set::{Intent, Stretch};
use crate::number::format_double;
use crate::types::skiplist::{self, Cut, HEADER, Id, NodeRef, Step};
use crate::types::{Skiplist, SortedSet, ValueRef, dict};
use glasskey_protocol::drawing::skiplist::*;
use glasskey_protocol::drawing::{Before, Drawing};
use glasskey_protocol::view::Excerpt;

/// The bytes that are sent of a member.
const NAME: usize = 96;
/// The entries that are sent of a chain.
const CHAIN: usize = 3;

pub fn draw(subject: &Subject) -> Option<SkiplistView> {
    let ValueRef::SortedSet(set @ SortedSet::Skiplist(list)) = subject.value()? else { return None };
    let (len, room) = (list.len(), subject.query.room.min(4000).saturating_sub(100) as usize);
    let count = if len <= room / 23 { len } else { (room / 84).clamp(3, 16).min(len) };
    let seed = subject.cx.settings.limits.seed;
    let mut tracer = Tracer { list, seed, count, nodes: Vec::new(), trace: Trace::default(), sought: None };
    tracer.keep(list.header(), 0);

    let intent = Intent::of(subject.command, subject.words.clone(), subject.query.key.as_ref()?, set);
    match (intent, subject.moment) {
        (Some(intent @ (Intent::Add(_) | Intent::Remove(_) | Intent::Trim(_))), Moment::After(execution)) => {
            tracer.look_back(&intent, &execution.before)
        }
        (Some(intent), _) => tracer.follow(intent),
        (None, _) => {}
    }

    let trace = &tracer.trace;
    let is_missing = trace.searches.is_empty() && trace.start == trace.end;
    let named = if trace.is_reverse { trace.end.saturating_sub(1).max(trace.start) } else { trace.start } as usize;
    let resting = subject.window(count, len, None);
    if !(subject.is_pinned || is_missing || (resting.start < named && named + 1 < resting.end)) {
        let lead = match trace.task {
            Task::Read | Task::Count | Task::Trim if trace.is_reverse => count.saturating_sub(2),
            Task::Read | Task::Count | Task::Trim => 1,
            _ => count / 2,
        };
        subject.first.set(named.saturating_sub(lead) as u64);
    }
    let (first, ends) = (subject.window(count, len, None).start, [trace.start, trace.end.saturating_sub(1)]);
    ends.into_iter().for_each(|rank| tracer.keep_run(rank as usize, 1));
    tracer.keep_run(first, count);
    let way = tracer.search(Cut::Rank(first));
    let table = tracer.table((room + 90) / 62);
    let Tracer { nodes, trace, .. } = tracer;
    Some(SkiplistView { len: len as u32, nodes, first: first as u32, count: count as u32, way, table, trace })
}

fn score_text(score: f64) -> String {
    String::from_utf8_lossy(&format_double(score)).into()
}

struct Tracer<'a> {
    list: &'a Skiplist,
    seed: u32,
    /// How many nodes the window holds.
    count: usize,
    nodes: Vec<Node>,
    trace: Trace,
    /// The node that the lookup found.
    sought: Option<Id>,
}

impl<'a> Tracer<'a> {
    /// Of several members, the first that changes is traced: only it meets the list as it is now.
    fn follow(&mut self, intent: Intent) {
        self.trace.task = match intent {
            Intent::Score(member) => {
                self.look_up(member, 0);
                Task::Score
            }
            Intent::Rank(member, reverse) => {
                self.trace.is_reverse = reverse;
                self.seek(member, 0);
                Task::Rank
            }
            Intent::Add(changes) => {
                let nth = changes.iter().position(|(_, score)| score.is_some()).unwrap_or(0);
                let Some(&(member, score)) = changes.get(nth) else { return };
                match (self.look_up(member, nth), score) {
                    (_, None) => Task::Keep,
                    (None, Some(score)) => {
                        let rank = self.record(Cut::Before(score, member));
                        (self.trace.start, self.trace.end) = (rank, rank);
                        Task::Insert
                    }
                    (Some(node), Some(score)) => {
                        if !self.list.changes_in_place(node.id(), score) {
                            self.record(Cut::Before(node.score(), member));
                        }
                        Task::Move
                    }
                }
            }
            Intent::Remove(members) => {
                let nth = members.iter().position(|member| self.list.find(member).is_ok()).unwrap_or(0);
                let Some(member) = members.get(nth) else { return };
                self.seek(member, nth);
                Task::Remove
            }
            Intent::Count(stretch) => {
                self.bound(&stretch);
                Task::Count
            }
            Intent::Read(stretch) => {
                self.bound(&stretch);
                let mut ranks = stretch.ranks;
                let entry = if stretch.reverse { ranks.next_back() } else { ranks.next() };
                if let Some(cut) = entry.and_then(|rank| self.list.cut_to(rank)) {
                    self.record(cut);
                }
                Task::Read
            }
            Intent::Trim(stretch) => {
                self.bound(&stretch);
                if !stretch.ranks.is_empty() {
                    self.record(Cut::Rank(stretch.ranks.start));
                }
                Task::Trim
            }
        };
    }

    /// Finds where a write has left its mark.
    fn look_back(&mut self, intent: &Intent, before: &Before) {
        let before = if let Before::Drawn(Drawing::Skiplist(before)) = before { Some(before) } else { None };
        if let Intent::Add(changes) = intent {
            let nth = before.and_then(|before| before.trace.lookup.as_ref()).map_or(0, |lookup| lookup.nth as usize);
            let Some((member, _)) = changes.get(nth) else { return };
            self.seek(member, nth);
            self.trace.task = Task::Placed;
            self.trace.lookup.iter_mut().for_each(|lookup| lookup.is_one_of_many = changes.len() > 1);
            // A moved node's second search met these nodes, in place of the node itself.
            let (list, position) = (self.list, self.trace.end);
            for reach in self.sought.into_iter().flat_map(|id| reach(list.node(id), position)) {
                self.keep_run(reach as usize - 1, 1);
            }
        } else if let Some(before) = before.filter(|before| before.len as usize > self.list.len()) {
            // Other members that went may have moved the gap, which is then just after the node that came before it.
            let (mut cut, neighbour) = (Cut::Rank(before.trace.start as usize), before.node(before.trace.start));
            if let Some(node) =
                neighbour.filter(|node| node.position > 0).and_then(|node| self.list.find(&node.member.bytes).ok())
            {
                cut = Cut::Rank(self.list.count_before(Cut::Before(node.score(), node.member())) + 1);
            }
            let rank = self.record(cut);
            (self.trace.task, self.trace.start, self.trace.end) = (Task::Closed, rank, rank);
        }
    }

    fn look_up(&mut self, member: &[u8], nth: usize) -> Option<NodeRef<'a>> {
        let (hash, node) = (dict::hash(member), self.list.find(member).ok());
        let rank = node.map(|node| self.list.count_before(Cut::Before(node.score(), member)) as u32);
        if let Some(rank) = rank {
            (self.trace.start, self.trace.end) = (rank, rank + 1);
        }
        self.sought = node.map(NodeRef::id);
        self.trace.lookup = Some(Lookup {
            member: Excerpt::cut(member, NAME),
            nth: nth as u32,
            hash,
            bucket: 0,
            position: rank.map(|rank| rank + 1),
            is_one_of_many: false,
            coins: skiplist::coins(hash, self.seed),
        });
        node
    }

    /// The hash table gives a member's score, and the search is for that.
    fn seek(&mut self, member: &[u8], nth: usize) {
        if let Some(node) = self.look_up(member, nth) {
            self.record(Cut::Before(node.score(), member));
        }
    }

    fn bound(&mut self, Stretch { cuts, ranks, reverse }: &Stretch) {
        let mut passed = None;
        if let Some(cuts) = cuts.filter(|cuts| cuts.iter().all(|&cut| self.list.is_searchable(cut))) {
            passed = Some(cuts.map(|cut| self.record(cut))[0]);
        }
        self.trace.is_bisected = cuts.is_some() && passed.is_none();
        let start = passed.filter(|_| ranks.is_empty()).unwrap_or(ranks.start as u32);
        (self.trace.start, self.trace.end, self.trace.is_reverse) = (start, start + ranks.len() as u32, *reverse);
    }

    /// Adds a search to the trace, and returns the rank that it comes to.
    fn record(&mut self, cut: Cut) -> u32 {
        let search = self.search(cut);
        let passed = search.passed;
        self.keep_run((passed as usize).saturating_sub(self.count), 2 * self.count);
        self.trace.searches.push(search);
        passed
    }

    fn search(&mut self, cut: Cut) -> Search {
        let mut steps: Vec<Step> = Vec::new();
        let passed = self.list.rank_of_cut(cut, &mut steps) as u32;
        let (mut hops, mut from) = (Vec::new(), 0);
        for step in steps {
            let to = reach(self.list.node(step.from), from).nth(step.level).unwrap_or(from);
            if let Some(id) = step.to {
                self.keep(self.list.node(id), to);
            }
            hops.push(Hop { level: step.level as u32, from, to, is_followed: step.followed });
            from = if step.followed { to } else { from };
        }
        let (goal, score, member): (_, _, &[u8]) = match cut {
            Cut::Rank(_) => (Goal::Rank, None, b""),
            Cut::Start => (Goal::BeforeScore, Some(f64::NEG_INFINITY), b""),
            Cut::End => (Goal::AfterScore, Some(f64::INFINITY), b""),
            Cut::BeforeScore(score) => (Goal::BeforeScore, Some(score), b""),
            Cut::AfterScore(score) => (Goal::AfterScore, Some(score), b""),
            Cut::BeforeMember(member) => (Goal::BeforeMember, None, member),
            Cut::AfterMember(member) => (Goal::AfterMember, None, member),
            Cut::Before(score, member) => (Goal::Element, Some(score), member),
        };
        let score = score.map(score_text).unwrap_or_default();
        Search { goal, score, member: Excerpt::cut(member, NAME), hops, passed }
    }

    fn keep(&mut self, node: NodeRef, position: u32) {
        let at = self.nodes.partition_point(|kept| kept.position < position);
        if self.nodes.get(at).is_none_or(|kept| kept.position != position) {
            let (member, score) = (Excerpt::cut(node.member(), NAME), score_text(node.score()));
            self.nodes
                .insert(at, Node { id: node.id(), position, member, score, links: reach(node, position).collect() });
        }
    }

    fn keep_run(&mut self, first: usize, count: usize) {
        let mut next = self.list.node_at(first);
        for rank in first..first + count {
            let Some(node) = next else { return };
            self.keep(node, rank as u32 + 1);
            next = node.links().next().and_then(|link| link.to).map(|id| self.list.node(id));
        }
    }

    /// About `count` buckets around the one looked in. During a rehash they are of the table that holds the member.
    fn table(&mut self, count: usize) -> Table {
        let (main, old, _) = self.list.dict().tables();
        let hash = self.trace.lookup.as_ref().map_or(0, |lookup| lookup.hash as usize);
        let sought = self.sought.unwrap_or(HEADER);
        let in_old = !old.is_empty() && dict::chain(&old[hash % old.len()]).any(|entry| entry.head() == sought);
        let table = if in_old { old } else { main };
        let (at, count) = (hash % table.len().max(1), count.min(table.len()));
        let first = at.saturating_sub(count / 2).min(table.len() - count);
        if let Some(lookup) = &mut self.trace.lookup {
            lookup.bucket = at as u32;
        }
        let mut buckets = Vec::new();
        for chain in &table[first..first + count] {
            let mut bucket = Bucket::default();
            for entry in dict::chain(chain) {
                if bucket.entries.len() < CHAIN || entry.head() == sought {
                    bucket.entries.truncate(CHAIN - 1);
                    let member = Excerpt::cut(self.list.node(entry.head()).member(), NAME);
                    bucket.entries.push(Entry { member, node: entry.head() });
                }
                bucket.len += 1;
            }
            buckets.push(bucket);
        }
        Table { size: table.len() as u32, is_rehashing: !old.is_empty(), first: first as u32, buckets }
    }
}

/// The position that each of a node's links leads to. A link to NULL spans one fewer than it passes.
fn reach(node: NodeRef, position: u32) -> impl Iterator<Item = u32> {
    node.links().map(move |link| position + link.span + u32::from(link.to.is_none()))
}
