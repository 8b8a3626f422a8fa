//! Runs a scaling study.

use std::time::Duration;

use super::forecast::Forecast;
use super::options::{Series, Study};
use super::series::{Run, Scaling, Timer};
use crate::counter::Counter;
use crate::data::Engine;
use crate::error::{Error, InputError, Result};
use crate::notice::Notice;
use crate::schedule::{Progress, Watch};
use crate::system::{Machine, Topology};

/// In a shorter run, starting the threads and the system's noise weigh as much as the scaling.
const SHORTEST_USEFUL_RUN: Duration = Duration::from_millis(100);

/// Each size of board takes about this many times as long as the one before.
const GROWTH: f64 = 6.5;

impl Counter {
    /// Warms up, and then times the count in interleaved rounds. The study's threads replace this counter's.
    /// A cancel token ends it early with no error, and the finished runs are kept.
    pub fn scale(&self, n: u32, study: &Study) -> Result<Scaling> {
        Ok(self.scale_series(&[Series::new(n)], study)?.remove(0))
    }

    /// The same for several series, in their order. Each round runs every one on every thread count.
    ///
    /// ```
    /// use queencount::{Counter, Engine, Series, Study};
    ///
    /// let series = [Engine::Backtrack, Engine::Checkerboard].map(|engine| Series::new(12).engine(engine));
    /// let all = Counter::new().scale_series(&series, &Study::new().threads([2]).repeat(1))?;
    /// assert_eq!((all[1].engine, all[1].runs.len()), (Engine::Checkerboard, 2));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn scale_series(&self, series: &[Series], study: &Study) -> Result<Vec<Scaling>> {
        if self.unique {
            return Err(InputError::Conflict("a scaling study", "unique solutions").into());
        }
        let machine = Machine::detect();
        let (counts, rounds) = (Vec::from_iter(study.thread_counts(&machine)?), study.rounds()?);
        let most = counts[counts.len() - 1];
        let hardware_threads = match study.pins {
            true => Topology::detect().physical_first().ok_or(InputError::CannotPin)?,
            false => Vec::new(),
        };
        let timer = |&series: &Series| Timer::new(self, series, study, &machine, &hardware_threads, most);
        let mut timers = series.iter().map(timer).collect::<Result<Vec<_>>>()?;

        let warm_up = Run::WarmUp {
            threads: if study.sample_for.is_some() { 1 } else { most.min(machine.usable_cores) },
        };
        let mut schedule = Vec::from_iter((0..timers.len()).map(|series| (series, warm_up)));
        for (round, series) in
            (1..=rounds).flat_map(|round| (0..series.len()).map(move |series| (round, series)))
        {
            schedule.extend(counts.iter().map(|&threads| (series, Run::Timed { round, threads })));
        }
        for (series, timer) in timers.iter().enumerate() {
            schedule.extend(timer.runs_for_projections()?.into_iter().map(|run| (series, run)));
        }
        let finished = match self.follow(&schedule, &mut timers, study, machine.usable_cores) {
            Err(Error::Stopped) => false,
            outcome => outcome.map(|()| true)?,
        };

        let all = timers.into_iter().map(|timer| timer.finish(finished)).collect::<Result<Vec<_>>>()?;
        for scaling in &all {
            scaling
                .doubts
                .iter()
                .for_each(|&doubt| self.notify(Notice::Doubtful { series: scaling.name(), doubt }));
        }
        Ok(all)
    }

    /// Says how long the runs will take, and makes them.
    fn follow(
        &self,
        schedule: &[(usize, Run)],
        timers: &mut [Timer],
        study: &Study,
        cores: usize,
    ) -> Result<()> {
        let alone = timers.iter().map(Timer::rough_seconds).collect::<Result<Vec<_>>>()?;
        let seconds = |&(series, run): &(usize, Run)| match run {
            Run::Timed { threads, .. } if study.is_weak => {
                alone[series] * threads as f64 / threads.min(cores) as f64
            }
            Run::WarmUp { threads } | Run::Timed { threads, .. } => alone[series] / threads.min(cores) as f64,
            Run::ForProjection { .. } => alone[series],
        };
        let forecast = Forecast::new(self, schedule.iter().map(seconds).collect());
        let runs = schedule.iter().filter(|(_, run)| matches!(run, Run::Timed { .. })).count();
        self.notify(Notice::StudyTime { runs, time: forecast.length() });
        let mut has_warned = study.sample_for.is_some();
        for (place, &(series, run)) in schedule.iter().enumerate() {
            let report = |progress: &Progress| forecast.report(place, progress.fraction);
            let time = timers[series].run(run, Watch { on_progress: Some(&report), ..self.watch() })?;
            forecast.report(place, 1.0);
            if matches!(run, Run::WarmUp { .. })
                && time < SHORTEST_USEFUL_RUN
                && !std::mem::replace(&mut has_warned, true)
            {
                self.notify(short_runs(&timers[series].scaling, time, self.engine));
            }
        }
        Ok(())
    }
}

fn short_runs(scaling: &Scaling, time: Duration, asked: Engine) -> Notice {
    // A tiny board's time is all overhead, and so says nothing of the next one's.
    let backtracks = asked == Engine::Backtrack
        || scaling.fixed_split_rows.is_some()
        || scaling.n > 12 && scaling.engine == Engine::Backtrack;
    let steps = (3 * SHORTEST_USEFUL_RUN).div_duration_f64(time).log(GROWTH).ceil().min(3.0) as u32;
    Notice::ShortRuns { time, suggested_n: (scaling.n + steps).max(if backtracks { 16 } else { 18 }) }
}
