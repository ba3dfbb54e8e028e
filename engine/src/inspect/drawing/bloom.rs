use super::Subject;
use glasskey_protocol::drawing::bloom::BloomView;

pub fn draw(_subject: &Subject) -> Option<BloomView> {
    None
}
