//! The workspace's clock: an anchor and a rate, laid over the real time that the host passes in.
//!
//! All that a client can see follows it, as `Ctx::now`. What serves the host or a view, such as a lease, reads
//! `Ctx::real`, so that a paused clock cannot hold it for ever.

use crate::error::{Error, Result};
use crate::{Ban, Ctx, Engine};
use glasskey_protocol::clock::{ClockChange, ClockReading};

/// The year 2200. CL.THROTTLE keeps nanoseconds in 64 bits, which run out in 2262.
const LATEST: i64 = 7_258_118_400_000;
const OUT_OF_RANGE: Error = Error::new("ERR the clock must stay between the years 1970 and 2200");

/// It read `time` when the real time was `real`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Clock {
    real: i64,
    time: i64,
    rate: u32,
}

impl Clock {
    pub const REAL: Self = Self { real: 0, time: 0, rate: 1 };

    /// One that shows the real time at this moment, and goes on at this one's rate.
    pub fn restarted(self, real: i64) -> Self {
        if self.rate == 1 { Self::REAL } else { Self { real, time: real, ..self } }
    }

    #[inline]
    pub fn read(self, real: i64) -> i64 {
        self.time.wrapping_add(real.wrapping_sub(self.real).wrapping_mul(self.rate.into()))
    }

    /// The real time at which it comes to `time`, unless it is paused.
    #[inline]
    fn reaches(self, time: i64) -> Option<i64> {
        let ahead = time.saturating_sub(self.time);
        match i64::from(self.rate) {
            0 => None,
            rate => Some(self.real.saturating_add(ahead.saturating_add(rate - 1) / rate)),
        }
    }

    /// As the journal and a snapshot keep it.
    pub fn saved(self) -> [i64; 3] {
        [self.real, self.time, self.rate.into()]
    }

    pub fn restore([real, time, rate]: [i64; 3]) -> Result<Self> {
        let is_sound = real >= 0 && (0..=LATEST).contains(&time) && (0..=1).contains(&rate);
        is_sound.then_some(Self { real, time, rate: rate as u32 }).ok_or(OUT_OF_RANGE)
    }
}

impl Ctx {
    /// The host has called in at this real time.
    #[inline]
    pub(crate) fn set_real_time(&mut self, real: i64) {
        self.real = real;
        self.set_time(self.clock.read(real));
    }

    pub(crate) fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        self.set_real_time(self.real);
    }

    /// Turns a deadline on the clock into one for the host. A paused clock has none, but for what is due already.
    #[inline]
    pub(crate) fn real_deadline(&self, when: i64) -> Option<i64> {
        self.clock.reaches(when).or((when <= self.now).then_some(self.real))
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
        ClockReading { time: self.cx.clock.read(now), rate: self.cx.clock.rate }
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
            ClockChange::Resume => [now, time, 1],
            ClockChange::Advance(millis) => [now, time.saturating_add(millis), rate.into()],
            ClockChange::Set(time) => [now, time, rate.into()],
            ClockChange::Reset => Clock::REAL.saved(),
        })?;
        self.tick(now);
        while let Some(time) = self.cx.next_wake().filter(|&when| when < clock.read(now)) {
            self.move_to(Clock { real: now, time, rate });
        }
        self.move_to(clock);
        let journal = &mut self.cx.journal;
        journal
            .write(None, true, |record| _ = clock.saved().into_iter().fold(record.word(b"@anchor"), |r, n| r.int(n)));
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
