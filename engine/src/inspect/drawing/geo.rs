use super::Subject;
use glasskey_protocol::drawing::geo::GeoView;

pub fn draw(_subject: &Subject) -> Option<GeoView> {
    None
}

pub fn holds_places(_set: &crate::types::SortedSet) -> bool {
    false
}
