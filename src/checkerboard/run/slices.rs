//! A fixed sample of a count's real work, which can be run again and again.
//!
//! One task of a large board takes minutes. So the sample has *slices* of many: real tiles, on few sets of rows.

use std::collections::HashMap;
use std::time::Duration;

use super::sampler::Sampler;
use super::sharing::Sharing;
use super::tasks::Task;
use super::teamwork::Pieces;
use super::workload::Workload;
use crate::checkerboard::routes::{BandPiece, Piece};
use crate::error::Result;
use crate::question::Sums;
use crate::schedule::{Crew, TaskTimes, Watch, Work, Worked};
use crate::simd::Backend;

/// With more, each would spend more of its time on lanes than a task does.
const SLICES: u32 = 24;
const FEWEST_ROWS: usize = 2;

/// The most, where a board is too small for its tasks to last.
const MOST_SLICES: usize = 1 << 16;

struct Slice {
    piece: Piece,
    cost: f64,
    times: TaskTimes,
}

/// The longest come first.
pub(crate) struct Slices(Vec<Slice>);

impl Slices {
    /// Takes slices until they have lasted about `length` on one thread. Each split gets its share of that time.
    pub(crate) fn draw(
        workload: &Workload,
        length: Duration,
        backend: Backend,
        watch: Watch,
    ) -> Result<Self> {
        let (sampler, mut random, crew) =
            (Sampler::starting_at(workload, 0.5), fastrand::Rng::with_seed(0), Crew::new(1)?);
        // By split, and in all: the seconds so far, and the draws.
        let (mut by_split, mut all) = (HashMap::<u32, [f64; 2]>::new(), [0.0; 2]);
        let (mut slices, mut cost) = (Vec::new(), 0.0);
        for task in (0..).map_while(|draw| sampler.draw(draw)) {
            let own = by_split.entry(workload.plan.band_of(task.units.start).split.even_rows).or_default();
            (own[1], all[1]) = (own[1] + 1.0, all[1] + 1.0);
            // Some splits' slices are long, however few their rows.
            if own[0] * all[1] > all[0] * own[1] {
                continue;
            }
            let pace = if cost > 0.0 { all[0] / cost } else { 1e-9 };
            let mut slice =
                Self(vec![Slice::of(workload, task, (length / SLICES).as_secs_f64() / pace, &mut random)]);
            let worked = slice.run(
                workload,
                1,
                &crew,
                backend,
                Watch { keeps_stints: true, on_progress: None, ..watch },
            )?;
            slice.0[0].times = TaskTimes::of(&worked.stints).remove(0);
            let seconds = worked.busy.as_secs_f64();
            (own[0], all[0], cost) = (own[0] + seconds, all[0] + seconds, cost + slice.0[0].cost);
            slices.append(&mut slice.0);
            if all[0] * (1.0 + 0.5 / slices.len() as f64) >= length.as_secs_f64()
                || slices.len() == MOST_SLICES
            {
                break;
            }
        }
        slices.sort_by_key(|slice| std::cmp::Reverse(slice.times.total()));
        Ok(Self(slices))
    }

    /// Those of the run in which they were drawn.
    pub(crate) fn times(&self) -> Vec<TaskTimes> {
        self.0.iter().map(|slice| slice.times.clone()).collect()
    }

    pub(crate) fn cells(&self) -> f64 {
        let bands = self.0.iter().flat_map(|slice| &slice.piece.bands);
        let rows = |band: &BandPiece| band.units.iter().flat_map(|unit| &unit.by_leg).flatten().count();
        bands.map(|band| band.extent().sides.cells() as f64 * rows(band) as f64).sum()
    }

    /// Does each slice `copies` times.
    pub(crate) fn run(
        &self,
        workload: &Workload,
        copies: usize,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
    ) -> Result<Worked<Sums>> {
        let pieces = Pieces {
            method: &workload.method,
            items: workload.plan.items(),
            teams: workload.teams(),
            count: copies * self.0.len(),
            piece: &|index| (self.0[index / copies].piece.clone(), self.0[index / copies].cost),
            finished: &|_| Ok(()),
        };
        let work = Work::new(copies as f64 * self.0.iter().map(|slice| slice.cost).sum::<f64>());
        pieces.run(Sharing::default(), crew, backend, watch, work)
    }
}

impl Slice {
    /// Some of a task that costs about `wanted`: one tile, and as many rows as that leaves it.
    fn of(workload: &Workload, task: &Task, wanted: f64, random: &mut fastrand::Rng) -> Self {
        let mut piece = workload.piece(task);
        let route = workload.method.route(&piece);
        if let Some(cost) = route.cut_down(&mut piece, wanted, random) {
            return Self { piece, cost, times: TaskTimes::default() };
        }
        if let ([band], Some(tiling)) = (&mut piece.bands[..], route.tiling()) {
            let grid = tiling.cut(band.whole(0));
            band.columns = grid.tile(random.usize(..grid.len())).columns.map(<[_]>::to_vec);
        }
        let per_rows: f64 = piece.bands.iter().map(|band| route.cost(band.extent()).per_rows).sum();
        let (steps, first) = ((wanted / per_rows).min(u32::MAX.into()) as usize, &piece.bands[0]);
        let per_leg = piece.bands[piece.bands.len() - 1].units[0].by_leg[0].len();
        let rows = steps.max(FEWEST_ROWS).min(per_leg);
        let legs = (steps / rows).max(2).min(first.legs.len());
        let units = (steps / rows / legs).clamp(1, first.units.len());
        let first_unit = random.usize(..=first.units.len() - units);
        for band in &mut piece.bands {
            band.legs.truncate(legs);
            band.units = band.units[first_unit..][..units].to_vec();
            for unit in &mut band.units {
                unit.by_leg.truncate(legs);
                unit.by_leg.iter_mut().for_each(|own| own.truncate(rows));
            }
        }
        let lanes: f64 = piece
            .bands
            .iter()
            .map(|band| route.cost(band.extent()))
            .map(|cost| cost.per_task + cost.per_unit * units as f64)
            .sum();
        Self { piece, cost: lanes + per_rows * (units * legs * rows) as f64, times: TaskTimes::default() }
    }
}
