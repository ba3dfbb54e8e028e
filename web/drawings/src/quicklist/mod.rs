use crate::{Occasion, Story};
use glasskey_protocol::drawing::quicklist::QuicklistView;

pub fn story(_occasion: &Occasion, _view: &QuicklistView) -> Story {
    Story::default()
}
