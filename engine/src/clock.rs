//! The workspace's clock: an anchor and a rate, laid over the real time that the host passes in.
//!
//! All that a client can see follows it, as `Ctx::now`. What serves the host or a view, such as a lease, reads
//! `Ctx::real`, so that a paused clock cannot hold it for ever.
//!
//! A fast clock must not race while nobody has the workspace open. So whatever is stored notes the real time too, and a
//! clock that is read back *rests*: it goes on from there at the rate of real time, until the engine is next used.

use crate::error::{Error, Result};
use crate::{Ban, Ctx, Engine};
use glasskey_protocol::clock::{Anchor, ClockChange, ClockReading, FASTEST, LATEST};

const OUT_OF_RANGE: Error = Error::new("ERR the clock must stay between the years 1970 and 2200");
const TOO_FAST: Error = Error::new("ERR the clock can run at most 86400 times as fast as real time");

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Clock {
    anchor: Anchor,
    /// While it rests, the rate that it will take up again.
    resting: Option<u32>,
}

impl Clock {
    pub const REAL: Self = Self::running(Anchor::REAL);

    const fn running(anchor: Anchor) -> Self {
        Self { anchor, resting: None }
    }

    /// One that shows the real time at this moment, and is paused if this one is.
    pub fn restarted(self, real: i64) -> Self {
        if self.anchor.rate == 0 { Self::paused(real, real) } else { Self::REAL }
    }

    pub fn paused(real: i64, time: i64) -> Self {
        Self::running(Anchor { real, time, rate: 0 })
    }

    pub fn anchor(self) -> Anchor {
        self.anchor
    }

    #[inline]
    pub fn read(self, real: i64) -> i64 {
        self.anchor.read(real)
    }

    fn rate(self) -> u32 {
        self.resting.unwrap_or(self.anchor.rate)
    }

    /// As the journal and a snapshot keep it, at this real time.
    pub fn saved(self, real: i64) -> [i64; 3] {
        match self.rate() {
            rate @ 2.. => [real, self.read(real).clamp(0, LATEST), rate.into()],
            rate => [self.anchor.real, self.anchor.time, rate.into()],
        }
    }

    pub fn restore([real, time, rate]: [i64; 3]) -> Result<Self> {
        let rate = u32::try_from(rate).ok().filter(|&rate| rate <= FASTEST).ok_or(TOO_FAST)?;
        let clock = Self { anchor: Anchor { real, time, rate: rate.min(1) }, resting: (rate > 1).then_some(rate) };
        (real >= 0 && (0..=LATEST).contains(&time)).then_some(clock).ok_or(OUT_OF_RANGE)
    }

    /// The journal says that a fast clock showed `time` at this real time.
    pub fn restore_moment(self, real: i64, time: i64) -> Result<Self> {
        Self::restore([real, time, self.rate().into()])
    }

    fn woken(self, real: i64) -> Self {
        self.resting.map_or(self, |rate| Self::running(Anchor { real, time: self.read(real).clamp(0, LATEST), rate }))
    }
}

/// The sooner of two deadlines, where none means never.
#[inline]
pub(crate) fn sooner(one: Option<i64>, other: Option<i64>) -> Option<i64> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        _ => one.or(other),
    }
}

impl Ctx {
    /// The host has called in at this real time.
    #[inline]
    pub(crate) fn set_real_time(&mut self, real: i64) {
        self.real = real;
        self.set_time(self.clock.read(real));
        self.journal.real = (self.clock.anchor.rate > 1).then_some(real);
    }

    /// The same, once the data has been loaded.
    #[inline]
    pub(crate) fn run_at(&mut self, real: i64) {
        if self.clock.resting.is_some() {
            self.clock = self.clock.woken(real);
        }
        self.set_real_time(real);
    }

    pub(crate) fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        self.set_real_time(self.real);
    }

    /// Turns a deadline on the clock into one for the host. A paused clock has none, but for what is due already.
    #[inline]
    pub(crate) fn real_deadline(&self, when: i64) -> Option<i64> {
        self.clock.anchor.reaches(when).or((when <= self.now).then_some(self.real))
    }

    /// The next time at which a waiting client may go on, and so run commands that ask what time it is.
    fn next_wake(&self) -> Option<i64> {
        let pause = self.clients.pause.as_ref().map(|pause| pause.until);
        self.blocking.deadline().into_iter().chain(pause).filter(|&when| when > self.now).min()
    }

    /// A key lives through the millisecond of its expiry, which a paused clock would never leave. So a move goes to
    /// that millisecond's end.
    fn reap_all(&mut self) {
        if self.settings.expires_actively() && !self.is_paused() {
            self.now += 1;
            while self.reap_some() {}
            self.now -= 1;
        }
    }
}

impl Engine {
    /// What the workspace's clock shows at the real time `now`.
    pub fn clock(&self, now: i64) -> ClockReading {
        self.cx.clock.woken(now).anchor.reading(now)
    }

    /// Changes the clock, and does all that falls due on the way: keys expire, and waits time out in order.
    ///
    /// ```
    /// use glasskey_engine::{ClockChange, Engine, Options};
    ///
    /// let (mut engine, now) = (Engine::new(Options::default()), 1_700_000_000_000);
    /// let client = engine.connect(None);
    /// engine.change_clock(ClockChange::Pause, now)?;
    /// engine.receive(client, b"BLPOP jobs 60\r\n", now);
    /// assert_eq!(engine.deadline(), None);
    ///
    /// engine.change_clock(ClockChange::Advance(60_000), now)?;
    /// engine.drain_output(|output| assert_eq!(output.bytes, b"*-1\r\n"));
    /// # Ok::<(), glasskey_engine::Error>(())
    /// ```
    pub fn change_clock(&mut self, change: ClockChange, now: i64) -> Result<()> {
        let banned = self.cx.ban.as_ref().filter(|(ban, _)| *ban == Ban::Changes).map(|(_, error)| error);
        if let Some(error) = self.cx.refusal.as_ref().or(banned) {
            return Err(error.clone());
        }
        let ClockReading { time, rate } = self.clock(now);
        let clock = Clock::restore(match change {
            ClockChange::Pause => [now, time, 0],
            ClockChange::Resume => [now, time, rate.max(1).into()],
            ClockChange::Run(rate) => [now, time, rate.into()],
            ClockChange::Advance(millis) => [now, time.saturating_add(millis), rate.into()],
            ClockChange::Set(time) => [now, time, rate.into()],
            ClockChange::Reset => Clock::REAL.saved(now),
        })?
        .woken(now);
        self.tick(now);
        while let Some(time) = self.cx.next_wake().filter(|&when| when < clock.read(now)) {
            self.move_to(Clock::running(Anchor { real: now, time, rate }));
        }
        self.move_to(clock);
        let journal = &mut self.cx.journal;
        journal.write(None, true, |record| {
            _ = clock.saved(now).into_iter().fold(record.word(b"@anchor"), |r, n| r.int(n))
        });
        journal.end_unit(false);
        self.cx.version += 1;
        Ok(())
    }

    fn move_to(&mut self, clock: Clock) {
        self.cx.set_clock(clock);
        // Keys go before the waits end, unless a CLIENT PAUSE that ends now was keeping them.
        self.cx.time_out_pause();
        self.cx.reap_all();
        self.tick(self.cx.real);
    }
}
