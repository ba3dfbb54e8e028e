//! CLUSTER FAILOVER. The primary holds writes back until the replica has all of them, so none is lost.

use super::message::{Body, Header};
use super::{Name, State};
use crate::log::Tone;
use glasskey_engine::Ctx;

/// How long a manual failover may take.
const PATIENCE: i64 = 5_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The primary's only stage.
    Paused,
    Asked,
    /// The replica must reach this offset.
    CatchingUp(u64),
    Ready,
}

pub struct Manual {
    stage: Stage,
    ends: i64,
}

impl State {
    fn stage(&self) -> Option<Stage> {
        self.manual.as_ref().map(|manual| manual.stage)
    }

    pub fn is_handing_over(&self) -> bool {
        self.stage() == Some(Stage::Paused)
    }

    pub(super) fn may_stand_by_request(&self) -> bool {
        self.stage() == Some(Stage::Ready)
    }

    /// If it is forced, the primary is not asked.
    pub(super) fn begin_manual(&mut self, primary: Name, is_forced: bool) {
        let old = self.label(primary);
        self.election = None;
        self.manual =
            Some(Manual { stage: if is_forced { Stage::Ready } else { Stage::Asked }, ends: self.now + PATIENCE });
        if is_forced {
            self.note("manual-failover", Tone::Plain, &|text, me| text.forces(me, &old));
        } else {
            self.note("manual-failover", Tone::Plain, &|text, me| text.asks_to_pause(me, &old));
            self.send(primary, &Body::StartManual);
        }
    }

    pub(super) fn pause_for(&mut self, cx: &mut Ctx, replica: Name) {
        if self.me().is_primary() && self.members[&replica].primary == Some(self.myself) {
            self.manual = Some(Manual { stage: Stage::Paused, ends: self.now + PATIENCE });
            cx.pause(cx.now + 2 * PATIENCE, false);
            let (heir, offset) = (self.label(replica), self.me().offset);
            self.note("manual-pause", Tone::Warning, &|text, me| text.pauses(me, &heir, offset));
            self.ping(replica);
        }
    }

    pub(super) fn take_final_offset(&mut self, header: &Header) {
        if self.me().primary == Some(header.name) && self.stage() == Some(Stage::Asked) {
            self.manual.iter_mut().for_each(|manual| manual.stage = Stage::CatchingUp(header.offset));
        }
    }

    pub(super) fn tend_manual(&mut self, cx: &mut Ctx) {
        let offset = self.me().offset;
        let Some(manual) = &mut self.manual else { return };
        if manual.ends < self.now {
            self.note("manual-timeout", Tone::Bad, &|text, me| text.manual_timeout(me, PATIENCE));
            self.end_manual(cx);
        } else if matches!(manual.stage, Stage::CatchingUp(last) if offset >= last && !cx.is_cut_off()) {
            manual.stage = Stage::Ready;
            self.note("manual-ready", Tone::Plain, &|text, me| text.caught_up(me, offset));
        }
    }

    pub(super) fn end_manual(&mut self, cx: &mut Ctx) {
        if self.manual.take().is_some_and(|manual| manual.stage == Stage::Paused) {
            cx.unpause();
        }
    }
}
