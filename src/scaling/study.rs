//! Runs a scaling study: lists its runs in order, says how long they will take, and has each series' timer make them.

use std::time::{Duration, Instant};

use super::options::{Series, Study};
use super::pacing::Forecast;
use super::series::Scaling;
use super::standard;
use super::timer::{PlannedRun, Timer};
use crate::engines::Settings;
use crate::error::{Error, InputError, Result};
use crate::puzzle::Engine;
use crate::system::{Machine, Topology};
use crate::workers::{Notice, Progress, Watch};

/// In a shorter run, starting the threads and the system's noise weigh as much as the scaling.
const SHORTEST_USEFUL_RUN: Duration = Duration::from_millis(100);

/// Each size of board takes about this many times as long as the one before.
const GROWTH: f64 = 6.5;

/// A warning of short runs suggests a board that should take this many times the shortest useful run.
const SUGGESTED_MARGIN: u32 = 3;

/// A time is not projected across more sizes of board than this.
const MOST_SIZES_UP: f64 = 3.0;

/// Up to this size, a count's time is all overhead. So it says nothing of the next board's, or of which engine that would take.
const LAST_BOARD_OF_OVERHEAD: u32 = 12;

/// The smallest boards that are suggested for each engine.
const LEAST_SUGGESTED_FOR_BACKTRACKING: u32 = 16;
const LEAST_SUGGESTED_FOR_CHECKERBOARD: u32 = 18;

/// Adds a result for each series to `all`, even if the study is stopped.
pub(crate) fn run_study(
    settings: &Settings,
    series: &[Series],
    study: &Study,
    all: &mut Vec<Scaling>,
) -> Result<()> {
    if settings.unique {
        return Err(InputError::Conflict("a scaling study", "unique solutions").into());
    }
    let machine = Machine::detect();
    let thread_counts = Vec::from_iter(study.thread_counts(&machine)?);
    let rounds = study.rounds()?;
    let most = thread_counts[thread_counts.len() - 1];
    let hardware_threads = match study.pins {
        true => Topology::detect().to_pin(most).ok_or(InputError::CannotPin)?,
        false => Vec::new(),
    };
    let timer = |&series: &Series| Timer::new(settings, series, study, &machine, &hardware_threads, most);
    let mut timers = series.iter().map(timer).collect::<Result<Vec<_>>>()?;

    let alone = timers.iter_mut().map(Timer::rough_seconds).collect::<Result<Vec<_>>>()?;
    let rounds = match study.repeat {
        None if study.is_standard => standard::rounds(thread_counts.len() as f64 * alone.iter().sum::<f64>()),
        _ => rounds,
    };
    let schedule = schedule(study, &timers, &thread_counts, rounds, machine.usable_cores)?;
    let finished = match follow(settings, &schedule, &mut timers, &alone, study, machine.usable_cores) {
        Err(Error::Stopped) => false,
        outcome => outcome.map(|()| true)?,
    };

    let found = timers.into_iter().map(|timer| timer.finish(finished)).collect::<Result<Vec<_>>>()?;
    for scaling in &found {
        for doubt in &scaling.warnings {
            settings.notify(Notice::Doubtful { series: scaling.name.clone(), doubt: doubt.clone() });
        }
        all.push(Scaling { rows: scaling.rows_beside(&found), ..scaling.clone() });
    }
    if finished { Ok(()) } else { Err(Error::Stopped) }
}

/// Every run in order, each with the index of its series: the warm-ups, the rounds, and then the runs that only
/// projections need.
fn schedule(
    study: &Study,
    timers: &[Timer],
    thread_counts: &[usize],
    rounds: u32,
    cores: usize,
) -> Result<Vec<(usize, PlannedRun)>> {
    let mut schedule = Vec::new();
    // The standard work has warmed up already, when its rough time was found.
    if !study.is_standard {
        let most = thread_counts[thread_counts.len() - 1];
        let threads = if study.sample_for.is_some() { 1 } else { most.min(cores) };
        schedule.extend((0..timers.len()).map(|series| (series, PlannedRun::WarmUp { threads })));
    }
    for round in 1..=rounds {
        for series in 0..timers.len() {
            schedule
                .extend(thread_counts.iter().map(|&threads| (series, PlannedRun::Timed { round, threads })));
        }
    }
    for (series, timer) in timers.iter().enumerate() {
        schedule.extend(timer.runs_for_projections()?.into_iter().map(|run| (series, run)));
    }
    Ok(schedule)
}

/// Says how long the runs will take, and makes them. The standard study leaves out the rounds that it has no time for.
/// `alone` has each series' rough seconds on one thread.
fn follow(
    settings: &Settings,
    schedule: &[(usize, PlannedRun)],
    timers: &mut [Timer],
    alone: &[f64],
    study: &Study,
    cores: usize,
) -> Result<()> {
    let seconds = |&(series, run): &(usize, PlannedRun)| match run {
        PlannedRun::Timed { threads, .. } if study.is_weak => {
            alone[series] * threads as f64 / threads.min(cores) as f64
        }
        PlannedRun::WarmUp { threads } | PlannedRun::Timed { threads, .. } => {
            alone[series] / threads.min(cores) as f64
        }
        PlannedRun::ForProjection { .. } => alone[series],
    };
    let mut forecast = Forecast::new(schedule.iter().map(seconds));
    let start = Instant::now();
    let runs = schedule.iter().filter(|(_, run)| matches!(run, PlannedRun::Timed { .. })).count();
    settings.notify(Notice::StudyTime { runs, time: as_time(forecast.length()) });
    // A sample's length does not depend on the board, so a larger board is no advice there.
    let mut may_warn = study.sample_for.is_none();
    let report = |share: f64| settings.watch().report(&Progress::at_steady_pace(share, start.elapsed()));
    let fills_its_time = study.is_standard && study.repeat.is_none();
    let is_spare = |run: PlannedRun| {
        fills_its_time && matches!(run, PlannedRun::Timed { round, .. } if round > standard::FEWEST_ROUNDS)
    };
    let needed_runs = schedule.iter().take_while(|&&(_, run)| !is_spare(run)).count();
    for (index, &(series, run)) in schedule.iter().enumerate() {
        let elapsed = start.elapsed().as_secs_f64();
        let starts_round = series == 0 && matches!(run, PlannedRun::Timed { threads: 1, .. });
        if is_spare(run) && starts_round && elapsed >= forecast.length() {
            report(1.0);
            break;
        }
        if let Some(left) = forecast.newly_late(index, needed_runs, elapsed) {
            let is_busy = timers.iter().any(Timer::was_disturbed);
            settings.notify(Notice::StudyIsLate { left: as_time(left), is_busy });
        }
        let report_run = |progress: &Progress| report(forecast.share_done(index, progress.fraction));
        let watch = Watch { on_progress: Some(&report_run), ..settings.watch() };
        let time = timers[series].run(run, forecast.has_time_to_repeat(index, elapsed), watch)?;
        report(forecast.share_done(index, 1.0));
        if may_warn && matches!(run, PlannedRun::WarmUp { .. }) && time < SHORTEST_USEFUL_RUN {
            may_warn = false;
            settings.notify(short_runs(&timers[series].scaling, time, settings.engine));
        }
    }
    Ok(())
}

fn as_time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// The warning that a run of this `time` is too short, with a board that would take long enough.
fn short_runs(scaling: &Scaling, time: Duration, asked: Engine) -> Notice {
    let backtracks = asked == Engine::Backtrack
        || scaling.fixed_split_rows.is_some()
        || scaling.n > LAST_BOARD_OF_OVERHEAD && scaling.engine == Engine::Backtrack;
    let times_too_short = (SUGGESTED_MARGIN * SHORTEST_USEFUL_RUN).div_duration_f64(time);
    let sizes_up = times_too_short.log(GROWTH).ceil().min(MOST_SIZES_UP) as u32;
    let least = if backtracks { LEAST_SUGGESTED_FOR_BACKTRACKING } else { LEAST_SUGGESTED_FOR_CHECKERBOARD };
    Notice::ShortRuns { time, suggested_n: (scaling.n + sizes_up).max(least) }
}
