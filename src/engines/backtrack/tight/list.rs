//! The solutions of a tight board in lexicographic order, though the search finds them in another.
//!
//! To find all solutions and sort them could take any amount of memory. So all those under one prefix are found and
//! sorted, unless they are too many. Then they are dropped, and each prefix that is one row longer takes its turn.

use std::ops::ControlFlow;

use super::partial::{Order, PartialBoard};
use crate::engines::backtrack::prefix::{Prefix, Prefixes};
use crate::puzzle::OpenSquares;
use crate::workers::{Monitor, Stopped};

#[derive(Clone, Debug)]
pub(crate) struct TightListing {
    open: OpenSquares,
    order: Order,
    /// The most solutions that are sorted at once.
    most: usize,
    /// The prefixes that are still to be listed, in falling order so that the next one is popped.
    waiting: Vec<Prefix>,
}

impl TightListing {
    pub(crate) fn new(open: &OpenSquares, order: Order, most: usize) -> Self {
        Self { open: *open, order, most: most.max(1), waiting: vec![Prefix::default()] }
    }

    /// The next solutions, as prefixes of all rows. A batch is empty only when the listing is over.
    pub(crate) fn next_batch(&mut self, monitor: &Monitor) -> Result<Vec<Prefix>, Stopped> {
        let mut found = Vec::new();
        while found.is_empty()
            && let Some(prefix) = self.waiting.pop()
        {
            let partial = PartialBoard::new(&self.open, prefix.squares());
            let flow = partial.search(self.order, monitor, &mut |open| {
                let solutions = Prefixes::new(open, Prefix::default(), open.n() as usize);
                found.extend(solutions.take(self.most + 1 - found.len()));
                Ok(if found.len() > self.most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
            if flow.is_break() {
                let longer = Vec::from_iter(Prefixes::new(&self.open, prefix, prefix.rows() + 1));
                self.waiting.extend(longer.into_iter().rev());
                found.clear();
            }
            monitor.check()?;
        }
        found.sort_unstable();
        Ok(found)
    }
}
