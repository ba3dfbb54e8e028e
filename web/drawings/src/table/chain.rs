//! One line of a table: a bucket, and the chain that hangs from it.

use super::Text;
use crate::label::{clip, columns};
use crate::{Act, Occasion, Scene, Sprite};
use glasskey_language::readable::excerpt;
use glasskey_protocol::drawing::table::{Bucket, Holder, Node};

pub const PITCH: i32 = 21;
pub const SLOT: i32 = 18;
const ARROW: i32 = 11;
/// The part of an entry that holds its link.
const LINK: i32 = 9;
const PADDING: i32 = 6;
/// In columns: the least of a name that is worth showing, and the most of a name and of a value.
const SHORTEST: i32 = 3;
const LONGEST: (usize, usize) = (24, 10);

/// Sprites are kept in the order of their keys, so that those which stay keep their order from scene to scene.
pub fn put(scene: &mut Scene, sprite: Sprite) {
    scene.sprites.insert(scene.sprites.partition_point(|other| other.key < sprite.key), sprite);
}

/// The width of the numbers beside a table of this size.
pub fn number_width(size: u32) -> i32 {
    7 * size.to_string().len() as i32 + 8
}

/// What the lines of a table have in common.
pub struct Lines<'a> {
    occasion: &'a Occasion<'a>,
    holder: Holder,
    /// For a chain, from its bucket's right edge.
    width: i32,
    /// In columns. Values are left out unless every chain has room for them.
    name: i32,
    value: i32,
}

impl<'a> Lines<'a> {
    pub fn new(occasion: &'a Occasion, holder: Holder, width: i32, buckets: &mut dyn Iterator<Item = &Bucket>) -> Self {
        let (mut name, mut value, mut longest) = (SHORTEST, 0, 2);
        for bucket in buckets {
            longest = longest.max(bucket.len as i32);
            for node in &bucket.nodes {
                name = name.max(columns(&excerpt(&node.name)).min(LONGEST.0) as i32);
                value =
                    value.max(node.value.as_ref().map_or(0, |value| columns(&excerpt(value)).min(LONGEST.1)) as i32);
            }
        }
        let fits = longest * (ARROW + 7 * (name + value) + 2 * PADDING + LINK) <= width;
        Self { occasion, holder, width, name, value: if fits { value } else { 0 } }
    }

    /// Draws a bucket whose slot's top left corner is `at`. `look` gives an entry's box and ink, and whether the search
    /// followed the link to it.
    pub fn draw(
        &self,
        scene: &mut Scene,
        (size, in_old): (u32, Option<bool>),
        bucket: &Bucket,
        (x, y): (i32, i32),
        slot: &'static str,
        look: &dyn Fn(&Node) -> (&'static str, &'static str, bool),
    ) {
        let (text, middle) = (Text(self.occasion.language), PITCH / 2);
        let mut sprite = Sprite::new(format!("bucket:{size}:{}", bucket.index), x, y);
        sprite.rect(slot, (0, 0), (SLOT, PITCH));
        let ink = if slot == "gk-lit" { "gk-end gk-marked" } else { "gk-end gk-muted" };
        sprite.text(ink, (-5, middle + 1), bucket.index.to_string());
        if bucket.len == 0 {
            sprite.line("gk-thin", (5, PITCH - 6), (SLOT - 5, 6));
        } else {
            sprite.dot("gk-solid", (SLOT / 2, middle), 2);
        }
        sprite.hint(format!("{} · {}", text.place(in_old, bucket.index), text.entries(self.holder, bucket.len)));

        let frame = ARROW + PADDING + LINK;
        let most = (bucket.nodes.len() as i32).min(self.width / (frame + 7 * SHORTEST));
        let tail = if most < bucket.len as i32 { 26 } else { 0 };
        let shown = most.min((self.width - tail) / (frame + 7 * SHORTEST)).max(1);
        let name = self.name.min(((self.width - tail) / shown - frame) / 7).max(1);
        let name_width = 7 * name + PADDING;
        let width = name_width + LINK + if self.value > 0 { 7 * self.value + PADDING } else { 0 };
        if tail > 0 {
            let more = format!("+{}", bucket.len as i32 - shown);
            sprite.text("gk-start gk-small gk-muted", (SLOT + shown * (ARROW + width) + 3, middle + 1), more);
        }
        put(scene, sprite);

        for (depth, node) in (0..shown).zip(&bucket.nodes) {
            let ((class, ink, is_followed), label) = (look(node), excerpt(&node.name));
            let left = x + SLOT + ARROW + depth * (ARROW + width);
            let mut sprite = Sprite::new(format!("entry:{:08x}:{label}", node.hash), left, y);
            sprite.rect(class, (0, 2), (width, PITCH - 4));
            let mut dividers = format!("M{} 2v{}", width - LINK, PITCH - 4);
            if depth + 1 == bucket.len as i32 {
                dividers += &format!("l{LINK} -{}", PITCH - 4);
            }
            sprite.text(ink, (name_width / 2, middle + 1), clip(&label, name as usize));
            let mut hint = label;
            if let Some(value) = node.value.as_ref().map(excerpt) {
                if self.value > 0 {
                    dividers += &format!("M{name_width} 2v{}", PITCH - 4);
                    let at = ((name_width + width - LINK) / 2, middle + 1);
                    sprite.text("gk-muted", at, clip(&value, self.value as usize));
                }
                hint = format!("{hint}: {value}");
            }
            sprite.path("gk-thin", dividers);
            let from = -ARROW - if depth == 0 { SLOT } else { LINK } / 2;
            sprite.arrow(if is_followed { "gk-trail" } else { "gk-line" }, &[(from, middle), (-1, middle)]);
            if node.name.is_cut() {
                sprite.hint(hint);
            } else {
                let lookup = super::controls::lookup(self.holder, self.occasion.key(), &node.name.bytes);
                sprite.button(text.node_hint(&hint, node.hash), Act::Ask(lookup));
            }
            put(scene, sprite);
        }
    }
}

/// A line that stands for buckets left out, under slots whose left edge is `x`.
pub fn gap(scene: &mut Scene, key: String, (x, y): (i32, i32), label: String, is_moved: bool) {
    let mut sprite = Sprite::new(key, x, y);
    if is_moved {
        sprite.rect("gk-grey gk-dim", (0, 0), (SLOT, PITCH));
    }
    sprite.path("gk-thin gk-dashed", format!("M0 0v{PITCH}m{SLOT} 0v-{PITCH}"));
    sprite.text("gk-note gk-start", (SLOT + ARROW, PITCH / 2 + 1), label);
    put(scene, sprite);
}
