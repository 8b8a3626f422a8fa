//! What a table counts in.

use bytemuck::Pod;

/// The most rows in a quarter that is tallied. The cheap colour never has more: it holds at most 16 queens.
pub(crate) const MAX_TALLIED_ROWS: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// Sixteen bits nearly always do, and keep a table in the cache. They saturate.
    #[default]
    Narrow,
    /// Thirty-two always do: a count is of pairs of placements, one from each quarter, so at most 8! × 8! < 2³¹.
    Wide,
}

/// Evaluates `$body` with `$integer` as the type of a [`Width`].
macro_rules! in_width {
    ($width:expr, $integer:ident => $body:expr) => {
        match $width {
            $crate::checkerboard::join::tables::Width::Narrow => {
                type $integer = u16;
                $body
            }
            $crate::checkerboard::join::tables::Width::Wide => {
                type $integer = u32;
                $body
            }
        }
    };
}
pub(crate) use in_width;

pub(crate) trait Integer: Pod + Ord + Into<u32> + TryFrom<u32> {
    /// A narrow sum stops at its greatest value.
    fn plus(self, count: u8) -> Self;
    fn wrapping_times(self, factor: Self) -> Self;
}

impl Integer for u16 {
    #[inline(always)]
    fn plus(self, count: u8) -> Self {
        self.saturating_add(count.into())
    }

    #[inline(always)]
    fn wrapping_times(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}

impl Integer for u32 {
    #[inline(always)]
    fn plus(self, count: u8) -> Self {
        self + Self::from(count)
    }

    #[inline(always)]
    fn wrapping_times(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}
