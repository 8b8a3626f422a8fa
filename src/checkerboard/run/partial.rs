//! Adds up units that several workers have each summed a share of.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::checkerboard::plan::UnitId;
use crate::checkerboard::routes::{Share, Subtotal};

#[derive(Default)]
pub(super) struct PartialUnits(Mutex<HashMap<UnitId, Share>>);

impl PartialUnits {
    /// Returns the whole unit, if this share completes it.
    pub(super) fn add(&self, mut share: Share) -> Option<Subtotal> {
        if share.parts.taken == 0 {
            return None;
        }
        let mut partial = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Share { subtotal, parts }) = partial.remove(&share.subtotal.unit) {
            share.subtotal.sums += &subtotal.sums;
            share.subtotal.took += subtotal.took;
            share.parts.taken += parts.taken;
        }
        if share.parts.taken == share.parts.of {
            return Some(share.subtotal);
        }
        partial.insert(share.subtotal.unit, share);
        None
    }
}
