//! The vector operations that the engines are written over, and one file for each instruction set.
//!
//! A hot loop is written once, over the traits of `ops.rs`, and is compiled for every instruction set. Each such version
//! of an engine is a *kernel*, and one is chosen at run time. Holding a value of a [`Simd`] type proves that the
//! processor has its instructions, so the engines call them without `unsafe`.
//!
//! | file | what it holds |
//! |---|---|
//! | `ops.rs` | the operations, as traits; read this first |
//! | `portable.rs` | the operations in plain Rust, which shows what each one means |
//! | `avx2.rs`, `avx512.rs`, `neon.rs` | the operations on each instruction set |
//! | `kernel.rs` | [`Kernel`], the name that a user chooses, and the step from a name to a [`DetectedKernel`] |
//! | `detect.rs` | [`DetectedKernel`], which holds the proof, and `with_simd!`, which hands it to generic code |
//! | `hot_loop.rs` | `hot_loop!`, which compiles a loop with an instruction set's features |
//! | `common.rs` | loads, stores, tables and argument types that the instruction sets share |
//! | `places.rs` | from flags to a list of their places, for instruction sets that cannot compress |
//! | `transpose.rs` | transpositions, written once over the operations |
//! | `tests.rs` | each operation against its plain definition, on every kernel that the processor has |
//!
//! To add an instruction set:
//!
//! 1. Write its file, with a type that only its `detect` can make, and declare the module here. The type implements
//!    [`Simd`], [`SweepOps`], [`PickOps`] and [`JoinOps`].
//! 2. In `detect.rs`, add a variant of [`DetectedKernel`] and an arm of `with_simd!`.
//! 3. In `kernel.rs`, add a variant of [`Kernel`], and name it in `ALL`, `name`, `detect` and the `From` conversion.
//! 4. In `hot_loop.rs`, add a function with its target features to both the trait and the macro, unless every processor
//!    of the architecture has them.
//! 5. For a new architecture, widen the `cfg` of `intrinsics!` in `common.rs`.
//!
//! The engines, `--kernel` and the tests then take it up unchanged, if its vectors hold at most 16 masks, and 32 or 64
//! bytes for the join. The flag's values are also listed in `docs/counting.md`.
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
pub(crate) use ops::{JoinOps, PickOps, Simd, SweepOps};
pub(crate) use places::{Picks, keep_first_flags};
pub(crate) use transpose::{
    sum_each_row, transpose_bits, transpose_bytes, transpose_fields, transpose_integers, transpose_masks,
};
