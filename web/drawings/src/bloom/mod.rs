use crate::{Occasion, Story};
use glasskey_protocol::drawing::bloom::BloomView;

pub fn story(_occasion: &Occasion, _view: &BloomView) -> Story {
    Story::default()
}
