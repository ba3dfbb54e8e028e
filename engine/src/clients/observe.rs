//! Where dispatch meets monitors, tracking and the limits on clients.

use crate::Ctx;
use crate::resp::Args;
use crate::table::Row;
use crate::table::flags::{ADMIN, SKIP_MONITOR};

impl Ctx {
    /// After each handler, in a transaction or a script too.
    #[inline]
    pub(crate) fn observe_call(&mut self, row: &Row, words: &Args<'_>) {
        self.client().traffic.calls += 1;
        if self.clients.observed {
            self.report_call(row, words);
        }
    }

    #[cold]
    fn report_call(&mut self, row: &Row, words: &Args<'_>) {
        if !row.is(ADMIN | SKIP_MONITOR) && !self.clients.rerunning {
            self.show_monitors(row, words.clone());
        }
        self.track_reads(row, words.clone());
    }

    /// After each command that the current client sent, once it is answered.
    #[inline]
    pub(crate) fn observe_request(&mut self) {
        self.client().traffic.requests += 1;
        if self.clients.observed {
            self.end_caching_exception();
        }
    }

    /// When everything that could run has, just before the host takes the output.
    #[inline]
    pub(crate) fn settle_clients(&mut self) {
        if self.clients.observed {
            self.settle_tracking();
            let tracking = self.tracker.clients > 0 || !self.tracker.readers.is_empty();
            self.clients.observed = tracking || !self.clients.monitors.is_empty();
        }
        self.enforce_output_limits();
        if self.settings.clients.memory != 0 {
            self.evict_clients();
        }
    }
}
