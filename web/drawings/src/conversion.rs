//! Why a key has just left one encoding for another.

use crate::Occasion;
use crate::label::clip;
use glasskey_language::readable::{excerpt, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::packed::{Limit, Measure, Offer};

strings! {
    became(reason: &str, from: &str, to: &str): "{reason}, so the {from} became a {to}.", "{reason}，因此{from}转换成了{to}。";
    listpack: "listpack", "紧凑列表";
    intset: "intset", "整数集合";
    quicklist: "quicklist", "快速列表";
    skiplist: "skiplist", "跳表";
    table: "hash table", "哈希表";
    too_many(command: &str, most: &str, setting: &str):
        "{command} took the count past {most}, the most that {setting} allows",
        "{command} 使数量超过了 {setting} 允许的 {most}";
    making_room(command: &str, total: &str, most: &str, setting: &str):
        "{command} asked for room for {total} in all, but {setting} allows only {most}",
        "{command} 要为共 {total} 项预留空间，而 {setting} 只允许 {most}";
    too_long(len: &str, most: &str, setting: &str):
        "A string of {len} bytes is longer than the {most} that {setting} allows",
        "{len} 字节的字符串超过了 {setting} 允许的 {most} 字节";
    long_result(most: &str, setting: &str):
        "A string was longer than the {most} bytes that {setting} allows", "有字符串超过了 {setting} 允许的 {most} 字节";
    too_large(used: &str, size: &str, most: &str, setting: &str):
        "{used} bytes and {size} more would pass the {most} that {setting} allows",
        "已有 {used} 字节，再加 {size} 字节就会超过 {setting} 允许的 {most} 字节";
    not_integer(word: &str): "{word} is not an integer", "{word} 不是整数";
    nor_listpack(reason: &str, setting: &str):
        "{reason}, and {setting} rules out a listpack", "{reason}，而 {setting} 又不允许使用紧凑列表";
    shrank(most: &str):
        "One node was left, within half of list-max-listpack-size ({most})",
        "只剩下一个节点，且不超过 list-max-listpack-size 的一半（{most}）";
    bytes(count: &str): "{count} bytes", "{count} 字节";
    afresh(command: &str):
        "{command} built the value afresh, and a new value takes the encoding that suits it.",
        "{command} 重新构建了这个值，新值会采用适合它的编码。";
}

/// The sentence for a key that the command found in one structure and left in `now`.
pub fn why(occasion: &Occasion, now: &Drawing) -> Option<String> {
    let (text, command, before) = (Text(occasion.language), occasion.command(), occasion.before()?);
    let name = |drawing: &Drawing| match drawing {
        Drawing::Listpack(_) => Some(text.listpack()),
        Drawing::Intset(_) => Some(text.intset()),
        Drawing::Quicklist(_) => Some(text.quicklist()),
        Drawing::Skiplist(_) => Some(text.skiplist()),
        Drawing::Table(_) => Some(text.table()),
        _ => None,
    };
    let (from, to) = (name(before)?, name(now)?);
    let reason = match (before, now) {
        _ if from == to => return None,
        (Drawing::Listpack(view), _) => {
            let is_list = matches!(now, Drawing::Quicklist(_));
            view.offer.as_ref().and_then(|offer| outgrown(text, &command, &view.limits, offer, is_list))
        }
        (Drawing::Intset(view), _) => view.offer.as_ref().and_then(|offer| {
            let (own, [count, longest]) = view.limits.split_first()? else { return None };
            let Some(word) = &offer.word else { return Some(crowded(text, &command, own, offer, false)) };
            let reason = text.not_integer(&clip(&excerpt(word), 24));
            let is_crowded = count.used + u64::from(offer.count) > count.most;
            let broken = if is_crowded && u64::from(offer.longest) <= longest.most { count } else { longest };
            Some(match now {
                Drawing::Listpack(_) => reason,
                _ if u64::from(offer.count) > own.most => crowded(text, &command, own, offer, false),
                _ => text.nor_listpack(&reason, &broken.setting),
            })
        }),
        // Of the commands that can leave a list, only the list commands begin with these.
        (Drawing::Quicklist(view), _) if ["L", "B", "RP"].iter().any(|start| command.starts_with(start)) => {
            let limit = view.limits.first()?;
            let most = number(limit.most);
            Some(text.shrank(&if limit.measure == Measure::Size { text.bytes(&most) } else { most }))
        }
        _ => None,
    };
    Some(reason.map_or_else(|| text.afresh(&command), |reason| text.became(&reason, from, to)))
}

/// A list chooses its encoding before it looks at what is offered, and so does any other type for too large a batch.
fn crowded(text: Text, command: &str, limit: &Limit, offer: &Offer, is_list: bool) -> String {
    let (count, most) = (u64::from(offer.count), number(limit.most));
    if is_list || (count > limit.most && count > limit.used) {
        text.making_room(command, &number(count + if is_list { limit.used } else { 0 }), &most, &limit.setting)
    } else {
        text.too_many(command, &most, &limit.setting)
    }
}

fn outgrown(text: Text, command: &str, limits: &[Limit], offer: &Offer, is_list: bool) -> Option<String> {
    let broken = limits.iter().rev().find_map(|limit| {
        let (most, setting) = (number(limit.most), &limit.setting);
        match limit.measure {
            Measure::Count => (limit.used + u64::from(offer.count) > limit.most)
                .then(|| crowded(text, command, limit, offer, is_list)),
            Measure::Longest => {
                (u64::from(offer.longest) > limit.most).then(|| text.too_long(&number(offer.longest), &most, setting))
            }
            Measure::Size => (limit.used + offer.size > limit.most)
                .then(|| text.too_large(&number(limit.used), &number(offer.size), &most, setting)),
        }
    });
    // HINCRBYFLOAT works its value out, so the offer does not have it.
    let longest = limits.iter().find(|limit| limit.measure == Measure::Longest);
    broken.or(longest.map(|limit| text.long_result(&number(limit.most), &limit.setting)))
}
