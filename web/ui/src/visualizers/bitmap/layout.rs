//! Which bits to draw, which have changed, and how dense the rest of the string is.

use crate::visualizers::toolkit::{Scene, Sprite};
use glasskey_protocol::view::BitmapView;

/// SETBIT refuses an offset beyond a string of this many bytes.
const MAX_LEN: u32 = 512 * 1024 * 1024;

/// Bit 0 is the highest bit of the first byte.
pub fn is_set(byte: u8, bit: u32) -> bool {
    byte & (0x80 >> bit) != 0
}

#[derive(Debug, PartialEq)]
pub struct Byte {
    pub index: u32,
    /// None past the end of the string, where setting a bit makes it grow.
    pub value: Option<u8>,
    /// The bits that differ from the view before.
    pub changed: u8,
}

/// The byte at `index`, if the view tells: past the end, every bit reads as 0.
fn known(view: &BitmapView, index: u32) -> Option<u8> {
    if index >= view.len { Some(0) } else { view.bytes.get(index.checked_sub(view.first)? as usize).copied() }
}

/// The window's bytes, and at the end of the string enough more to fill the last row.
pub fn bytes(view: &BitmapView, before: Option<&BitmapView>, per_row: u32) -> Vec<Byte> {
    let end = view.first + view.bytes.len() as u32;
    let padded = view.first + (end - view.first).max(1).next_multiple_of(per_row);
    let byte = |index| {
        let value = known(view, index).filter(|_| index < view.len);
        let old = before.and_then(|before| known(before, index));
        Byte { index, value, changed: old.map_or(0, |old| old ^ value.unwrap_or(0)) }
    };
    (view.first..if end == view.len { padded.min(MAX_LEN).max(end) } else { end }).map(byte).collect()
}

/// A bar for each stretch of the string, as tall as its share of the fullest one's set bits, and the window's place.
pub fn overview(view: &BitmapView, width: i32, hint: &dyn Fn(u32, u32) -> String) -> Scene {
    const HEIGHT: i32 = 28;
    let x = |byte: u32| (i64::from(byte.min(view.len)) * i64::from(width) / i64::from(view.len.max(1))) as i32;
    let most = view.density.iter().copied().max().unwrap_or(0).max(1);
    let bar = |(&count, at): (&u32, u32)| {
        let first = at * view.stretch;
        let mut sprite = Sprite::new(at.to_string(), x(first), 0);
        let width = (x(first + view.stretch) - x(first) - 1).max(1);
        let height =
            (u64::from(count) * (HEIGHT as u64 - 2)).div_ceil(u64::from(most)) as i32 + 2 * i32::from(count > 0);
        sprite.rect("gk-band", (0, 0), (width, HEIGHT));
        sprite.rect("gk-density", (0, HEIGHT - height), (width, height));
        sprite.hint = Some(hint(first, count));
        sprite
    };
    let mut sprites: Vec<Sprite> = view.density.iter().zip(0..).map(bar).collect();
    let mut marker = Sprite::new("window".into(), x(view.first).min(width - 6), HEIGHT + 2);
    marker.rect("gk-window", (0, 0), ((x(view.first + view.bytes.len() as u32) - marker.x).max(6), 4));
    sprites.push(marker);
    Scene { width, height: HEIGHT + 6, sprites, sight: None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visualizers::toolkit::Shape;

    fn view(len: u32, first: u32, bytes: &[u8]) -> BitmapView {
        BitmapView { len, first, bytes: bytes.to_vec().into(), ..BitmapView::default() }
    }

    #[test]
    fn bit_zero_is_the_highest() {
        assert_eq!([0, 1, 7].map(|bit| is_set(0x81, bit)), [true, false, true]);
    }

    #[test]
    fn changes_are_marked_where_both_views_tell() {
        let changed =
            |now: &BitmapView, before| bytes(now, Some(before), 1).iter().map(|byte| byte.changed).collect::<Vec<_>>();
        let (short, moved) = (view(1, 0, &[0x81]), view(9, 1, &[7, 7]));
        assert_eq!(changed(&view(2, 0, &[0x80, 0x10]), &short), [0x01, 0x10]);
        assert_eq!(changed(&view(9, 0, &[0xff, 6]), &moved), [0, 1]);
    }

    #[test]
    fn only_the_end_of_the_string_is_padded() {
        let values = |view: BitmapView| bytes(&view, None, 2).iter().map(|byte| byte.value).collect::<Vec<_>>();
        assert_eq!(values(view(1, 0, &[5])), [Some(5), None]);
        assert_eq!(values(view(0, 0, &[])), [None, None]);
        assert_eq!(values(view(9, 0, &[5])), [Some(5)]);
    }

    #[test]
    fn a_single_bit_shows_beside_a_million() {
        let view = BitmapView { density: vec![1_000_000, 0, 1], stretch: 200_000, ..view(600_000, 0, &[0]) };
        let scene = overview(&view, 300, &|_, _| String::new());
        let height = |key| match scene.sprite(key).shapes[1] {
            Shape::Box { height, .. } => height,
            _ => unreachable!(),
        };
        assert_eq!(["0", "1", "2"].map(height), [28, 0, 3]);
    }
}
