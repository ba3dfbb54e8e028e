use crate::{Occasion, Story};
use glasskey_protocol::drawing::throttle::ThrottleView;

pub fn story(_occasion: &Occasion, _view: &ThrottleView) -> Story {
    Story::default()
}
