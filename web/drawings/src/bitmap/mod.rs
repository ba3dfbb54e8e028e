use crate::{Occasion, Story};
use glasskey_protocol::drawing::bitmap::BitmapView;

pub fn story(_occasion: &Occasion, _view: &BitmapView) -> Story {
    Story::default()
}
