use crate::{Occasion, Story};
use glasskey_protocol::drawing::geo::GeoView;

pub fn story(_occasion: &Occasion, _view: &GeoView) -> Story {
    Story::default()
}
