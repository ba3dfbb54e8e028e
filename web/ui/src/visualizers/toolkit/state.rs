//! What the visitor has done to a figure.

use super::controls::Complaint;
use super::player::{Framing, Player, Teller};
use crate::same::Same;
use glasskey_drawings::{Scene, Story};
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

pub const MOST_ZOOM: f64 = 8.0;
pub const ZOOM_STEP: f64 = 1.4;

/// A story, with its scene taken out, and what it was told for.
pub struct Told {
    pub story: Story,
    pub scene: Same<Scene>,
    teller: Teller,
    framing: Framing,
}

#[derive(Default)]
pub struct State {
    told: Option<Rc<Told>>,
    pub player: Player,
    pub steps: usize,
    pub zoom: f64,
    pub is_full: bool,
    pub is_in_words: bool,
    pub complaint: Option<Complaint>,
    /// The scene's title and subject. The zoom is theirs.
    pub cast: String,
    /// The height of the story's first step, after the plot and the width that it was found for.
    pub first: ((u64, i32), i32),
    /// That of its last step, after the room.
    pub last: (i32, i32),
    /// That of the picture before it went to full screen.
    pub inline_height: i32,
}

impl State {
    /// Keeps the last telling if it still holds, so that being measured or zoomed does not draw the picture again.
    pub fn tell(&mut self, teller: &Teller, framing: Framing) -> Option<Rc<Told>> {
        let holds = |told: &Rc<Told>| {
            (&told.teller, told.framing.step, told.framing.room) == (teller, framing.step, framing.room)
                && !(told.story.is_live || told.story.ticks)
        };
        self.told = self.told.take().filter(holds).or_else(|| {
            let mut story = teller.emit(framing)?;
            let scene = Same(Rc::new(std::mem::take(&mut story.scene)));
            Some(Rc::new(Told { story, scene, teller: teller.clone(), framing }))
        });
        self.told.clone()
    }

    pub fn at(&self) -> usize {
        self.player.step.unwrap_or(usize::MAX).min(self.steps.saturating_sub(1))
    }

    pub fn step_by(&mut self, by: isize) {
        self.player.seek(self.at().saturating_add_signed(by), self.steps);
    }

    /// The same, and whether there was a step to take.
    pub fn try_step(&mut self, by: isize) -> bool {
        let before = self.at();
        self.step_by(by);
        self.at() != before
    }

    pub fn zoom_by(&mut self, factor: f64) {
        self.zoom =
            Some(self.zoom * factor).filter(|zoom| (zoom - 1.0).abs() > 0.001).unwrap_or(1.0).clamp(1.0, MOST_ZOOM);
    }

    /// Whether the key is one of the figure's.
    pub fn press(&mut self, key: &str, is_on_picture: bool) -> bool {
        match key {
            "+" | "=" => self.zoom_by(ZOOM_STEP),
            "-" => self.zoom_by(1.0 / ZOOM_STEP),
            "0" => self.zoom = 1.0,
            "," => self.step_by(-1),
            "." => self.step_by(1),
            " " if is_on_picture => self.player.play_or_pause(self.steps),
            // What a presenter's remote control sends.
            "PageUp" if self.is_full => self.step_by(-1),
            "PageDown" if self.is_full => self.step_by(1),
            "Escape" if self.is_full => self.is_full = false,
            _ => return false,
        }
        true
    }
}

#[derive(Clone)]
pub struct Driver(pub Rc<RefCell<State>>, pub UseForceUpdateHandle);

impl Driver {
    pub fn change(&self, change: &mut dyn FnMut(&mut State)) {
        change(&mut self.0.borrow_mut());
        self.1.force_update();
    }

    pub fn click(&self, change: fn(&mut State)) -> Callback<MouseEvent> {
        let driver = self.clone();
        Callback::from(move |_| driver.change(&mut { change }))
    }
}
