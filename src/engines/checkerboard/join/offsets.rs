//! A probe in the form that the innermost loops read: where its entries lie in the pair tables.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::lister::Queens;
use crate::simd::JoinOps;

/// An entry of the first table that no lane fits and no real probe names: two queens in column 15.
pub(crate) const NOTHING: u8 = u8::MAX;

/// The pairs that one [`Offsets`] names.
pub(crate) const PAIRS_AT_ONCE: usize = 4;

/// An entry in each of four tables, in words of 8 bytes: x86 can scale an index by 8 but not by a vector.
/// Each 16 bits hold a byte times `S::WORDS`, so they fit only the tables of that instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Offsets<S>(u64, PhantomData<S>);

impl<S: JoinOps> Offsets<S> {
    /// In the first table, a probe that nothing fits.
    pub(crate) const PADDING: Self = Self(NOTHING as u64 * S::WORDS as u64, PhantomData);

    /// The entries of `probe` from its `first` pair on.
    #[inline(always)]
    pub(crate) fn of(probe: Queens, first: usize) -> Self {
        Self(probe.wide_pairs(first) * S::WORDS as u64, PhantomData)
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
