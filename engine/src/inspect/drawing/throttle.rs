use super::Subject;
use glasskey_protocol::drawing::throttle::ThrottleView;

pub fn draw(_subject: &Subject) -> Option<ThrottleView> {
    None
}
