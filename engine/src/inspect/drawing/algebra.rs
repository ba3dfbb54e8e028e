use super::Subject;
use glasskey_protocol::drawing::algebra::AlgebraView;

pub fn draw(_subject: &Subject) -> Option<AlgebraView> {
    None
}
