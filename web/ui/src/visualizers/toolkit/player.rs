//! Which telling of a story is on show, and at which step.

use glasskey_drawings::Story;
use glasskey_protocol::view::View;
use std::rc::Rc;
use yew::Callback;

/// What a story is told for.
#[derive(Clone, Copy)]
pub struct Framing {
    /// One past the end means the last.
    pub step: usize,
    /// Milliseconds on the workspace's clock since the view arrived.
    pub age: f64,
    /// The width to fill.
    pub room: i32,
}

pub type Teller = Callback<Framing, Option<Story>>;

/// In percent.
pub const SPEEDS: [u32; 4] = [100, 200, 400, 50];

/// A story as it was handed to the figure.
#[derive(Clone)]
pub struct Offer {
    pub teller: Teller,
    pub view: Rc<View>,
    pub subject: String,
    pub remark: String,
    pub plot: u64,
    pub turn: u64,
    /// When the view arrived, in milliseconds.
    pub arrived: f64,
}

#[derive(Default)]
pub struct Player {
    pub shown: Option<Offer>,
    /// The newest, which waits while the visitor is busy with an older one.
    latest: Option<Offer>,
    /// None for the last.
    pub step: Option<usize>,
    pub is_playing: bool,
    /// When the visitor stopped the picture.
    pub held: Option<f64>,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// Others are changing the story faster than it could be read out.
    pub is_flooded: bool,
    /// A new story is shown at once, and waits at its first step.
    pub starts_at_first: bool,
}

impl Player {
    pub fn offer(&mut self, mut offer: Offer) {
        let is_new = self.latest.as_ref().is_none_or(|last| (last.plot, &last.subject) != (offer.plot, &offer.subject));
        // A command's story may come before its turn does, which must not take it to its end.
        let rewinds = self.starts_at_first && (is_new || self.step == Some(0) && !self.is_playing);
        if let Some(last) = self.latest.take() {
            if Rc::ptr_eq(&last.view, &offer.view) {
                offer.arrived = last.arrived;
            }
            if (last.turn, &last.subject) != (offer.turn, &offer.subject) {
                self.release();
            } else if last.plot != offer.plot {
                self.is_flooded = offer.arrived - last.arrived < 1000.0;
            }
        }
        if rewinds {
            self.release();
            (self.step, self.shown) = (Some(0), None);
        }
        self.latest = Some(offer);
    }

    /// Puts the newest story on show, unless that would take away one that the visitor is studying.
    pub fn settle(&mut self) {
        let is_same = |(shown, latest): (&Offer, &Offer)| match self.held {
            Some(_) => Rc::ptr_eq(&shown.view, &latest.view),
            None => shown.plot == latest.plot,
        };
        if !self.is_busy() || self.shown.as_ref().zip(self.latest.as_ref()).is_none_or(is_same) {
            self.shown.clone_from(&self.latest);
        }
    }

    fn is_busy(&self) -> bool {
        self.step.is_some() || self.is_playing || self.held.is_some()
    }

    /// Whether something has happened since what is on show.
    pub fn is_behind(&self) -> bool {
        self.shown
            .as_ref()
            .zip(self.latest.as_ref())
            .is_some_and(|(shown, latest)| !Rc::ptr_eq(&shown.view, &latest.view))
    }

    /// Goes to the present.
    pub fn release(&mut self) {
        (self.step, self.is_playing, self.held, self.is_flooded) = (None, false, None, false);
    }

    /// Pauses at a step. The last step of a story that is out of date is kept too, until the visitor has done with it.
    pub fn seek(&mut self, step: usize, steps: usize) {
        let last = steps.saturating_sub(1);
        (self.step, self.is_playing) = ((step < last || self.is_behind()).then_some(step.min(last)), false);
    }

    pub fn play_or_pause(&mut self, steps: usize) {
        self.is_playing = !self.is_playing && steps > 1;
        if self.is_playing && self.step.is_none_or(|step| step + 1 >= steps) {
            self.step = Some(0);
        }
    }

    pub fn advance(&mut self, steps: usize) {
        let next = self.step.map_or(steps, |step| step + 1);
        self.seek(next, steps);
        self.is_playing = next + 1 < steps;
    }

    /// How long a step is shown, in milliseconds: longer for more to read.
    pub fn dwell(&self, sentence: &str) -> u32 {
        (900 + 22 * sentence.len().min(200) as u32) * 100 / SPEEDS[self.speed]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer(player: &mut Player, plot: u64, turn: u64) -> u64 {
        let (teller, view) = (Callback::from(|_| None), Rc::new(View::Unavailable));
        player.offer(Offer { teller, view, subject: "k".into(), remark: String::new(), plot, turn, arrived: 0.0 });
        player.settle();
        player.shown.as_ref().unwrap().plot
    }

    #[test]
    fn only_the_visitor_interrupts_a_story() {
        let mut player = Player::default();
        assert_eq!([offer(&mut player, 1, 1), offer(&mut player, 2, 1)], [1, 2]);
        player.play_or_pause(3);
        assert_eq!((offer(&mut player, 3, 1), player.step), (2, Some(0)));
        (0..2).for_each(|_| player.advance(3));
        assert_eq!((offer(&mut player, 4, 1), player.step, player.is_playing), (2, Some(2), false));
        assert_eq!((offer(&mut player, 5, 5), player.step, player.is_behind()), (5, None, false));
    }

    #[test]
    fn for_a_clicker_each_story_waits_at_its_first_step() {
        let mut player = Player { starts_at_first: true, ..Player::default() };
        assert_eq!((offer(&mut player, 1, 0), offer(&mut player, 1, 1), player.step), (1, 1, Some(0)));
        player.seek(1, 3);
        assert_eq!((offer(&mut player, 1, 1), player.step), (1, Some(1)));
        assert_eq!((offer(&mut player, 1, 2), player.step), (1, None));
        assert_eq!((offer(&mut player, 2, 2), player.step), (2, Some(0)));
    }

    #[test]
    fn a_story_played_to_its_end_follows_the_key_again() {
        let mut player = Player::default();
        offer(&mut player, 1, 1);
        player.play_or_pause(2);
        player.advance(2);
        assert_eq!(offer(&mut player, 2, 1), 2);
        player.held = Some(0.0);
        assert_eq!((offer(&mut player, 3, 1), player.is_behind()), (2, true));
    }
}
