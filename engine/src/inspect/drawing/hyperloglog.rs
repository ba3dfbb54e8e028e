use super::Subject;
use glasskey_protocol::drawing::hyperloglog::HyperLogLogView;

pub fn draw(_subject: &Subject) -> Option<HyperLogLogView> {
    None
}
