use super::Subject;
use glasskey_protocol::drawing::array::ArrayView;

pub fn draw(_subject: &Subject) -> Option<ArrayView> {
    None
}
