//! The instruction sets by name, and which of them this processor has.

use std::fmt;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
#[cfg(target_arch = "x86_64")]
use super::avx512::Avx512;
use super::detect::DetectedKernel;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
use super::portable::Portable;

/// An instruction set for the engines' hot loops. Every kernel gives the same counts.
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
    /// The widest kernel that this processor has.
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

    /// The proof that this processor can run the kernel, if it can.
    pub(crate) fn detect(self) -> Option<DetectedKernel> {
        match self {
            Self::Auto => Self::ALL.iter().find_map(|kernel| kernel.detect()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Avx512::detect()
                .map(DetectedKernel::IceLake)
                .or(Avx512::detect().map(DetectedKernel::Skylake)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Avx2::detect().map(DetectedKernel::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon => Neon::detect().map(DetectedKernel::Neon),
            Self::Portable => Some(DetectedKernel::Portable(Portable)),
            _ => None,
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl From<DetectedKernel> for Kernel {
    fn from(detected: DetectedKernel) -> Self {
        match detected {
            #[cfg(target_arch = "x86_64")]
            DetectedKernel::IceLake(_) | DetectedKernel::Skylake(_) => Self::Avx512,
            #[cfg(target_arch = "x86_64")]
            DetectedKernel::Avx2(_) => Self::Avx2,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            DetectedKernel::Neon(_) => Self::Neon,
            DetectedKernel::Portable(_) => Self::Portable,
        }
    }
}

impl DetectedKernel {
    /// Every kernel that this processor can run. The others are printed, so that a test says what it skipped.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let detect = |kernel: &Kernel| {
            kernel.detect().or_else(|| {
                eprintln!("skipped: this processor lacks the {kernel} kernel");
                None
            })
        };
        let all = Kernel::ALL.iter().filter_map(detect);
        // A processor with Ice Lake's instructions tests the Skylake form too.
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(Avx512::<true>::detect().and(Avx512::detect()).map(Self::Skylake));
        all.collect()
    }
}
