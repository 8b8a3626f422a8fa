//! The solutions of a tight board in lexicographic order, though the search finds them in another.
//!
//! All those under a prefix are found and sorted, unless they are too many. Then each longer prefix takes its turn.

use std::ops::ControlFlow;

use super::partial::{Order, Partial};
use crate::engines::backtrack::prefix::{Prefix, Prefixes};
use crate::puzzle::OpenSquares;
use crate::workers::{Monitor, Stopped};

#[derive(Clone, Debug)]
pub(crate) struct TightListing {
    open: OpenSquares,
    order: Order,
    /// The most solutions that are sorted at once.
    most: usize,
    /// The next is last.
    waiting: Vec<Prefix>,
}

impl TightListing {
    pub(crate) fn new(open: &OpenSquares, order: Order, most: usize) -> Self {
        Self { open: *open, order, most: most.max(1), waiting: vec![Prefix::default()] }
    }

    /// The next solutions, as prefixes of all rows. There are none only at the end.
    pub(crate) fn next_batch(&mut self, monitor: &Monitor) -> Result<Vec<Prefix>, Stopped> {
        let mut found = Vec::new();
        while found.is_empty()
            && let Some(prefix) = self.waiting.pop()
        {
            let flow =
                Partial::new(&self.open, prefix.squares()).search(self.order, monitor, &mut |open| {
                    let solutions = Prefixes::new(open, Prefix::default(), open.n() as usize);
                    found.extend(solutions.take(self.most + 1 - found.len()));
                    Ok(if found.len() > self.most {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    })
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
