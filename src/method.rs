//! How a count is computed: its engine, and the vector instructions that it runs on.

use std::fmt;

use crate::simd::Backend;
#[cfg(target_arch = "x86_64")]
use crate::simd::avx2::Avx2;
#[cfg(target_arch = "x86_64")]
use crate::simd::avx512::Avx512;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use crate::simd::neon::Neon;
use crate::simd::portable::Portable;

/// A method of counting. The two share no counting logic, so each checks the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that can do the job.
    #[default]
    Auto,
    /// Bitmask backtracking under each placement of the first rows, or from the tightest rows and columns. It can do every job.
    Backtrack,
    /// The split by square colour. It is far faster, unless the board is small or heavily constrained, and only counts.
    Checkerboard,
}

impl Engine {
    /// Every real engine.
    pub const ALL: &[Self] = &[Self::Backtrack, Self::Checkerboard];

    /// The name that flags and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Checkerboard => "checkerboard",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// An instruction set for the engines' inner loops. Every kernel gives the same counts.
///
/// ```
/// use queencount::Kernel;
///
/// assert_eq!(Kernel::usable().last(), Some(&Kernel::Portable));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Kernel {
    /// The widest that this processor has.
    #[default]
    Auto,
    /// 512-bit vectors on x86-64, from Skylake and Zen 4.
    Avx512,
    /// 256-bit vectors on x86-64, from Haswell and Zen.
    Avx2,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// Plain Rust, for any processor.
    Portable,
}

impl Kernel {
    /// Every real kernel, the widest first.
    pub const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The kernels that this processor can run, the widest first.
    pub fn usable() -> Vec<Self> {
        Self::ALL.iter().copied().filter(|kernel| kernel.detect().is_some()).collect()
    }

    /// The name that flags and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    pub(crate) fn detect(self) -> Option<Backend> {
        match self {
            Self::Auto => Self::ALL.iter().find_map(|kernel| kernel.detect()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Avx512::detect().map(Backend::IceLake).or(Avx512::detect().map(Backend::Skylake)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Avx2::detect().map(Backend::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon => Neon::detect().map(Backend::Neon),
            Self::Portable => Some(Backend::Portable(Portable)),
            _ => None,
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Backend {
    pub(crate) fn kernel(self) -> Kernel {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::IceLake(_) | Self::Skylake(_) => Kernel::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Kernel::Avx2,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(_) => Kernel::Neon,
            Self::Portable(_) => Kernel::Portable,
        }
    }

    /// Every backend that this processor can run. It says which ones a test has to skip.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let detect = |kernel: &Kernel| {
            kernel.detect().or_else(|| {
                eprintln!("skipped: this processor lacks the {kernel} kernel");
                None
            })
        };
        let all = Kernel::ALL.iter().filter_map(detect);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(Avx512::<true>::detect().and(Avx512::detect()).map(Self::Skylake));
        all.collect()
    }
}
