//! The latency monitor: for each kind of event, the latest seconds in which it passed `latency-monitor-threshold`.

use crate::Ctx;

const MOST_SAMPLES: usize = 160;

#[derive(Clone, Copy)]
pub struct Spike {
    /// Unix seconds.
    pub time: i64,
    pub millis: u64,
}

pub struct Series {
    pub event: &'static str,
    /// Oldest first, and never empty.
    pub samples: Vec<Spike>,
    pub worst: u64,
}

pub type Spikes = Vec<Series>;

impl Ctx {
    pub(super) fn note_spike(&mut self, event: &'static str, micros: u64) {
        let (spike, threshold) =
            (Spike { time: self.now / 1000, millis: micros / 1000 }, self.settings.spike_threshold);
        if threshold == 0 || spike.millis < threshold {
            return;
        }
        let Some(series) = self.meters.spikes.iter_mut().find(|series| series.event == event) else {
            return self.meters.spikes.push(Series { event, samples: vec![spike], worst: spike.millis });
        };
        series.worst = series.worst.max(spike.millis);
        match series.samples.last_mut() {
            Some(last) if last.time == spike.time => last.millis = last.millis.max(spike.millis),
            _ => series.samples.push(spike),
        }
        if series.samples.len() > MOST_SAMPLES {
            series.samples.remove(0);
        }
    }
}
