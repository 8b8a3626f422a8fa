//! Keeps a study near the time that it announced, or notices that it cannot. Nothing here looks at a clock.

/// Disturbed runs are timed again until the study is behind by this share of its whole time, or by [`SPARE_SECONDS`] if more.
const SPARE_SHARE: f64 = 0.25;

/// A delay of up to this many seconds is never worth acting on.
const SPARE_SECONDS: f64 = 5.0;

/// A study is late if it will take this many times as long as it last said, and at least [`SPARE_SECONDS`] more.
const LATE: f64 = 1.5;

/// No run is expected to be shorter, so that the times that are divided by are never 0.
const LEAST_RUN_SECONDS: f64 = 1e-4;

/// When each run of a study should start. Times are in seconds from the study's start, and runs are numbered in their order.
pub(super) struct Forecast {
    /// When each run should start, and then when the last should end.
    starts: Vec<f64>,
    /// When the study last said that it would end.
    announced_end: f64,
}

impl Forecast {
    /// The forecast for runs that take these `seconds` in turn.
    pub(super) fn new(seconds: impl IntoIterator<Item = f64>) -> Self {
        let mut starts = vec![0.0];
        let mut end = 0.0;
        for seconds in seconds {
            end += seconds.max(LEAST_RUN_SECONDS);
            starts.push(end);
        }
        Self { starts, announced_end: end }
    }

    pub(super) fn length(&self) -> f64 {
        self.starts[self.starts.len() - 1]
    }

    /// The share of the study that is done, when this `fraction` of `run` is.
    pub(super) fn share_done(&self, run: usize, fraction: f64) -> f64 {
        let done = self.starts[run] + fraction * (self.starts[run + 1] - self.starts[run]);
        (done / self.length()).min(1.0)
    }

    /// Whether `run`, which starts `now`, may be timed again.
    pub(super) fn has_time_to_repeat(&self, run: usize, now: f64) -> bool {
        now - self.starts[run] < SPARE_SECONDS.max(SPARE_SHARE * self.length())
    }

    /// The time that is left at the pace so far, if the study has now become late. Only the runs before `end` are needed.
    pub(super) fn newly_late(&mut self, run: usize, end: usize, now: f64) -> Option<f64> {
        if run == 0 || run >= end || now < SPARE_SECONDS {
            return None;
        }
        let likely_end = now * self.starts[end] / self.starts[run];
        if likely_end < (LATE * self.announced_end).max(self.announced_end + SPARE_SECONDS) {
            return None;
        }
        self.announced_end = likely_end;
        Some(likely_end - now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_timed_again_only_while_the_study_is_near_its_time() {
        let forecast = Forecast::new([10.0; 10]);
        assert_eq!([30.0, 54.0, 56.0].map(|now| forecast.has_time_to_repeat(3, now)), [true, true, false]);
    }

    #[test]
    fn a_late_study_says_so_once_and_again_only_if_it_slows_further() {
        let mut forecast = Forecast::new([10.0; 10]);
        let said =
            [(1, 14.0), (2, 60.0), (3, 95.0), (4, 200.0)].map(|(run, now)| forecast.newly_late(run, 10, now));
        assert_eq!(said, [None, Some(240.0), None, Some(300.0)]);
    }

    #[test]
    fn a_study_that_can_leave_runs_out_is_late_only_by_those_that_it_needs() {
        assert_eq!(Forecast::new([10.0; 10]).newly_late(1, 3, 40.0), None);
        assert_eq!(Forecast::new([10.0; 10]).newly_late(1, 3, 60.0), Some(120.0));
    }
}
