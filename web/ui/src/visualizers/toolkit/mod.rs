//! The one figure that shows any story.

mod acts;
mod bars;
mod controls;
mod frame;
mod gestures;
mod player;
mod shapes;
mod spots;
mod stage;
mod state;

pub use acts::use_acts;
pub use frame::StoryFigure;
pub use glasskey_drawings::label::clip;
pub use player::Framing;
pub use shapes::still;
