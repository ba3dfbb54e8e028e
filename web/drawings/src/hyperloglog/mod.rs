use crate::{Occasion, Story};
use glasskey_protocol::drawing::hyperloglog::HyperLogLogView;

pub fn story(_occasion: &Occasion, _view: &HyperLogLogView) -> Story {
    Story::default()
}
