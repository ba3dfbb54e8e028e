//! Windows onto the structures that hold a value.

use super::bounded;
use crate::number::format_double;
use crate::types::skiplist::NodeRef;
use crate::types::{Element, Hash, Limits, List, Listpack, Set, Skiplist, SortedSet, ValueRef};
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Drawing, Excerpt, KeyQuery, Link, ListpackView, Node, PackedEntry, SkiplistView};
use std::ops::Range;

const MAX_ELEMENTS: u32 = 64;
/// A skiplist no longer than this is given whole.
const SHORT_SKIPLIST: usize = 24;

pub fn structure(value: ValueRef, query: &KeyQuery, limits: &Limits) -> Option<Drawing> {
    let (pack, width, max_len) = match value {
        ValueRef::SortedSet(set @ SortedSet::Skiplist(list)) => {
            let followed = query.follow.as_ref().and_then(|member| set.rank(member)).map(|(rank, _)| rank);
            return Some(Drawing::Skiplist(skiplist(list, query, followed)));
        }
        ValueRef::SortedSet(SortedSet::Listpack(pack)) => (pack, 2, Some(limits.zset_max_listpack_entries as u64)),
        ValueRef::List(List::Listpack(pack)) | ValueRef::Set(Set::Listpack(pack)) => (pack, 1, None),
        ValueRef::Hash(Hash::Listpack(pack)) => (pack, 2, None),
        ValueRef::Hash(Hash::ListpackEx(pack)) => (pack, 3, None),
        _ => return None,
    };
    Some(Drawing::Listpack(ListpackView { max_len, ..listpack(pack, width, query) }))
}

/// As many of `len` positions from `first` as there is room for, but around `followed` if they would miss it.
pub fn window(first: u32, room: usize, len: usize, followed: Option<usize>) -> Range<usize> {
    let from = |first: usize| {
        let first = first.min(len.saturating_sub(room));
        first..len.min(first + room)
    };
    let asked = from(first as usize);
    followed.filter(|at| !asked.contains(at)).map_or(asked, |at| from(at.saturating_sub(room / 2)))
}

fn listpack(pack: &Listpack, width: usize, query: &KeyQuery) -> ListpackView {
    let is_followed = |member: &Bytes| pack.iter().step_by(width).position(|name| name == Element::Bytes(member));
    let (len, followed) = (pack.len() / width, query.follow.as_ref().and_then(is_followed));
    let window = window(query.first, bounded(query.room.packed_elements, MAX_ELEMENTS), len, followed);
    let mut at = pack.seek(window.start * width);
    let entry = |_| {
        let (offset, layout) = (at, pack.layout(at));
        at += layout.size();
        let (head, rest) = pack.as_bytes()[offset..at].split_at(layout.tag);
        let (data, back) = rest.split_at(layout.data);
        let integer = if let Element::Int(number) = pack.get(offset) { Some(number.to_string()) } else { None };
        PackedEntry {
            offset: offset as u32,
            head: Bytes::from(head),
            data: Excerpt::new(data),
            back: Bytes::from(back),
            integer,
        }
    };
    ListpackView {
        header: Bytes::from(&pack.as_bytes()[..Listpack::FIRST]),
        size: pack.size() as u32,
        len: len as u32,
        width: width as u32,
        first: window.start as u32,
        entries: (0..window.len() * width).map(entry).collect(),
        followed: followed.map(|at| at as u32),
        max_len: None,
    }
}

fn links(node: NodeRef) -> Vec<Link> {
    node.links().map(|link| Link { to: link.to, span: link.span }).collect()
}

fn skiplist(list: &Skiplist, query: &KeyQuery, followed: Option<usize>) -> SkiplistView {
    let room = if list.len() <= SHORT_SKIPLIST { SHORT_SKIPLIST } else { bounded(query.room.nodes, MAX_ELEMENTS) };
    let window = window(query.first, room, list.len(), followed);
    let mut nodes: Vec<Node> = Vec::new();
    let mut add = |node: NodeRef, rank: usize| {
        nodes.push(Node {
            id: node.id(),
            rank: rank as u32,
            member: Excerpt::new(node.member()),
            score: String::from_utf8_lossy(&format_double(node.score())).into(),
            links: links(node),
            backward: node.backward(),
        });
    };
    let header = links(list.header());
    // `passed` counts the nodes up to and including `node`.
    let (mut node, mut passed) = (list.header(), 0);
    for level in (0..header.len()).rev() {
        let before = passed;
        while let Some(link) = node.links().nth(level)
            && let Some(next) = link.to
            && passed + link.span as usize <= window.start
        {
            (node, passed) = (list.node(next), passed + link.span as usize);
        }
        if passed > before {
            add(node, passed - 1);
        }
    }
    for rank in window.clone() {
        let Some(next) = node.links().next().and_then(|link| link.to) else { break };
        node = list.node(next);
        add(node, rank);
    }
    SkiplistView {
        len: list.len() as u32,
        header,
        nodes,
        first: window.start as u32,
        followed: followed.map(|rank| rank as u32),
    }
}
