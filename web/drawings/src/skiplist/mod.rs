use crate::{Occasion, Story};
use glasskey_protocol::drawing::skiplist::SkiplistView;

pub fn story(_occasion: &Occasion, _view: &SkiplistView) -> Story {
    Story::default()
}
