//! Adds up units that several workers have each summed a share of.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::checkerboard::plan::UnitId;
use crate::checkerboard::routes::Subtotal;

pub(super) struct PartialUnits {
    shares: usize,
    so_far: Mutex<HashMap<UnitId, Vec<Subtotal>>>,
}

impl PartialUnits {
    pub(super) fn new(shares: usize) -> Self {
        Self { shares, so_far: Mutex::default() }
    }

    /// Returns the whole unit, if this was its last share.
    pub(super) fn add(&self, share: Subtotal) -> Option<Subtotal> {
        if self.shares == 1 {
            return Some(share);
        }
        let mut so_far = self.so_far.lock().unwrap_or_else(PoisonError::into_inner);
        let shares = so_far.entry(share.unit).or_default();
        shares.push(share);
        (shares.len() == self.shares).then(|| Subtotal {
            unit: share.unit,
            thirds: shares.iter().map(|share| share.thirds).sum(),
            took: shares.iter().map(|share| share.took).sum(),
        })
    }
}
