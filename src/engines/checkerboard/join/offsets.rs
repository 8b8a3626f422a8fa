//! A probe in the form that the hot loops read: where its entries lie in the pair tables.
//!
//! Indexing by the bytes of [`Queens`] would cost a shift for each entry of each block, to scale the byte by the
//! size of a vector. So all of a probe's bytes are scaled beforehand, in one multiplication.
//!
//! ```text
//! fitting = tables[0][the probe's entry 0] & tables[1][its entry 1] & ...
//! ```
//!
//! The entries are read with no bounds check. That is sound because an offset can only be made here, from a byte,
//! and every table has 256 entries.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::lister::Queens;
use crate::simd::JoinOps;

/// An entry of the first table that no lane fits and no real probe names: two queens in column 15.
pub(crate) const NOTHING: u8 = u8::MAX;

/// The pairs of rows that one [`Offsets`] covers.
pub(crate) const PAIRS_AT_ONCE: usize = 4;

/// An entry in each of four tables, in words of 8 bytes: x86 can scale an index by 8 but not by a vector.
/// Each 16 bits hold a byte times `S::WORDS`, so they fit only the tables of that instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Offsets<S>(u64, PhantomData<S>);

impl<S: JoinOps> Offsets<S> {
    /// A probe that no lane fits, because it names [`NOTHING`] in the first table.
    pub(crate) const PADDING: Self = Self(NOTHING as u64 * S::WORDS as u64, PhantomData);

    /// The entries of `probe` from its `first` pair on.
    #[inline(always)]
    pub(crate) fn of(probe: Queens, first: usize) -> Self {
        Self(probe.wide_pairs(first) * S::WORDS as u64, PhantomData)
    }

    /// The queens of a probe that has at most four pairs of rows, without its set id.
    #[inline(always)]
    pub(crate) fn queens(self) -> Queens {
        Queens::of_wide_pairs(self.0 / S::WORDS as u64)
    }

    /// The lanes that are safe from the probe in each of `tables`, which are from one to four.
    #[inline(always)]
    pub(crate) fn fitting(&self, simd: S, tables: &[[S::Bits; 256]]) -> S::Bits {
        let mut lanes = *self.entry(tables, 0);
        for pair in 1..tables.len() {
            lanes = simd.and(lanes, *self.entry(tables, pair));
        }
        lanes
    }

    #[inline(always)]
    fn entry<'a>(&self, tables: &'a [[S::Bits; 256]], pair: usize) -> &'a S::Bits {
        let offset = if S::LOADS_BEAT_SHIFTS {
            bytemuck::cast_ref::<_, [u16; PAIRS_AT_ONCE]>(&self.0)[pair]
        } else {
            (self.0 >> (16 * pair)) as u16
        };
        // SAFETY: every offset is a byte times the `WORDS` of this type's `S`, so it names one of the 256 entries.
        unsafe { &*tables[pair].as_ptr().byte_add(8 * usize::from(offset)) }
    }
}
