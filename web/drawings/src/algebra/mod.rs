use crate::{Occasion, Story};
use glasskey_protocol::drawing::algebra::AlgebraView;

pub fn story(_occasion: &Occasion, _view: &AlgebraView) -> Story {
    Story::default()
}
