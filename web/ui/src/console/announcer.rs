//! Decides whether a screen reader is given new output. It is a leaky bucket: a reply or a trickle of messages is read
//! out, and a long reply or a stream of them is not.

/// How many rows may be waiting to be read out.
const MOST_ROWS: u64 = 40;
/// About how long a row takes to say.
const ROW_MILLIS: u64 = 250;

#[derive(Clone, Copy, Default)]
pub struct Announcer {
    printed: u64,
    /// When it will have said everything so far.
    quiet_at: u64,
    pub is_overwhelmed: bool,
    /// What is on the screen is being drawn again, and is no news.
    is_hushed: bool,
}

impl Announcer {
    /// The visitor has run something, and its reply matters more than what came before.
    pub fn attend(&mut self) {
        (self.quiet_at, self.is_overwhelmed) = (0, false);
    }

    pub fn hush(&mut self) {
        self.is_hushed = true;
    }

    /// `printed` counts every row of output so far.
    pub fn hear(&mut self, printed: u64, now: u64) {
        if printed > self.printed {
            let quiet_at = self.quiet_at.max(now) + (printed - self.printed) * ROW_MILLIS;
            let limit = now + MOST_ROWS * ROW_MILLIS;
            // Once it has given up, it waits for a real lull rather than reading out a line here and there.
            let is_overwhelmed = quiet_at > limit || self.is_overwhelmed && self.quiet_at > now;
            *self = Self { printed, quiet_at: quiet_at.min(limit), is_overwhelmed, is_hushed: false };
        }
    }

    pub fn is_live(self) -> bool {
        !self.is_overwhelmed && !self.is_hushed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trickle_is_read_out_and_a_stream_is_not() {
        let spoken = |gap: u64| {
            let mut announcer = Announcer::default();
            let heard = (1..=1000).filter(|message| {
                announcer.hear(message * 3, message * gap);
                announcer.is_live()
            });
            heard.count()
        };
        assert_eq!((spoken(1000), spoken(10)), (1000, 13));
    }

    #[test]
    fn the_reply_after_a_long_one_is_read_out() {
        let mut announcer = Announcer::default();
        announcer.hear(250, 0);
        assert!(!announcer.is_live());
        announcer.attend();
        announcer.hear(251, 1);
        assert!(announcer.is_live());
    }
}
