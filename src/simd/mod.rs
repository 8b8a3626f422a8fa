//! The vector operations that the engines are written over, and one thin file for each instruction set.
//!
//! Holding a value of a [`Simd`] type proves that the processor has its instructions, so the engines
//! call them without `unsafe`.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod common;
mod detect;
mod hot_loop;
mod kernel;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub(crate) mod neon;
mod ops;
mod places;
pub(crate) mod portable;
#[cfg(test)]
mod tests;
mod transpose;

pub(crate) use common::{Destination, FLAGS, LowBits, Masked, OVERHANG};
pub(crate) use detect::{DetectedKernel, with_simd};
pub(crate) use hot_loop::{HotLoop, hot_loop};
pub use kernel::Kernel;
pub(crate) use ops::{JoinOps, PickOps, Simd, WaveOps};
pub(crate) use places::{Picks, keep_first_flags};
pub(crate) use transpose::{transpose_bits, transpose_bytes, transpose_integers, transpose_masks};
