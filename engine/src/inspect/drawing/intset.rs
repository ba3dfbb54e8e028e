use super::Subject;
use glasskey_protocol::drawing::intset::IntsetView;

pub fn draw(_subject: &Subject) -> Option<IntsetView> {
    None
}
