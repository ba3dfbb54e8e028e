use crate::{Occasion, Story};
use glasskey_protocol::drawing::intset::IntsetView;

pub fn story(_occasion: &Occasion, _view: &IntsetView) -> Story {
    Story::default()
}
