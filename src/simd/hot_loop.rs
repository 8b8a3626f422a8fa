//! Compiles a hot loop for each instruction set, under a name of its own.
//!
//! A loop gets its instructions from a function that has them as target features, and a profile shows that function's
//! name. If all loops shared one, they could not be told apart. So [`hot_loop`] writes a set of them for each loop.

/// One hot loop's functions, one for each instruction set. Each only calls `work`, and an `unsafe` one needs the
/// processor to have its instruction set.
pub(crate) trait HotLoop {
    #[cfg(target_arch = "x86_64")]
    unsafe fn ice_lake<R>(work: impl FnOnce() -> R) -> R;
    #[cfg(target_arch = "x86_64")]
    unsafe fn skylake<R>(work: impl FnOnce() -> R) -> R;
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx2<R>(work: impl FnOnce() -> R) -> R;
    /// Runs `work` with what every processor of this architecture has, which on 64-bit Arm includes NEON.
    fn baseline<R>(work: impl FnOnce() -> R) -> R;
}

/// `hot_loop!(Name, simd, || work)` runs the closure, compiled for the instruction set of `simd`. Each function that the
/// hot path calls must be `#[inline(always)]`, or it is compiled for the baseline processor.
macro_rules! hot_loop {
    ($name:ident, $simd:expr, $work:expr $(,)?) => {{
        struct $name;

        #[allow(unsafe_code)]
        impl $crate::simd::HotLoop for $name {
            #[cfg(target_arch = "x86_64")]
            #[inline(never)]
            #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx2,bmi1,bmi2,popcnt")]
            #[target_feature(enable = "avx512vbmi2,avx512bitalg,avx512vpopcntdq")]
            unsafe fn ice_lake<Output>(work: impl FnOnce() -> Output) -> Output {
                work()
            }

            #[cfg(target_arch = "x86_64")]
            #[inline(never)]
            #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx2,bmi1,bmi2,popcnt")]
            unsafe fn skylake<Output>(work: impl FnOnce() -> Output) -> Output {
                work()
            }

            #[cfg(target_arch = "x86_64")]
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            unsafe fn avx2<Output>(work: impl FnOnce() -> Output) -> Output {
                work()
            }

            #[inline(never)]
            fn baseline<Output>(work: impl FnOnce() -> Output) -> Output {
                work()
            }
        }

        $crate::simd::Simd::enable::<$name, _>(
            $simd,
            #[inline(always)]
            $work,
        )
    }};
}
pub(crate) use hot_loop;
