//! Carries the instruction set that was chosen at run time to code that is generic over it.
//!
//! A choice at each vector operation would cost more than the operation. So `with_simd!` chooses once, outside the hot
//! loops, and each of its arms is compiled for one instruction set.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// A kernel, with the proof that this processor can run it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DetectedKernel {
    /// AVX-512 with the additions of Ice Lake, which Zen 4 and 5 have too.
    #[cfg(target_arch = "x86_64")]
    IceLake(Avx512<true>),
    /// AVX-512 without those additions.
    #[cfg(target_arch = "x86_64")]
    Skylake(Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
    Portable(Portable),
}

/// Evaluates `$body` with `$simd` bound to the instruction set of a [`DetectedKernel`].
macro_rules! with_simd {
    ($kernel:expr, $simd:ident => $body:expr) => {
        match $kernel {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::DetectedKernel::IceLake($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::DetectedKernel::Skylake($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::DetectedKernel::Avx2($simd) => $body,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            $crate::simd::DetectedKernel::Neon($simd) => $body,
            $crate::simd::DetectedKernel::Portable($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
