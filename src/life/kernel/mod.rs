//! The vector kernel: one generic body, compiled for each instruction set and chosen at run time.
#![allow(unsafe_code, reason = "vector instructions and unchecked loads")]

pub mod ageing;
mod circuit;
mod gates;
mod interpreter;
#[cfg(target_arch = "x86_64")]
mod jit;
mod lanes;
mod lookup;
pub mod memory;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod program;
mod rows;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
mod small_tiles;
mod square;
mod square_sweep;
pub mod strips;
mod table_logic;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use circuit::Circuit;
use lanes::{Lanes, Portable, Quad};
pub use lookup::LookupTable;
pub use rows::Rows;
pub use small_tiles::{ClusterSearch, SmallTileStep};
pub use square::{Square, SquareRing};
pub use table_logic::TableLogic;

/// The widest vector of any kernel, in bytes. Also a cache line.
pub const MAX_VECTOR_BYTES: usize = 64;

/// An instruction set that this processor has. There is no way to name one that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
    Portable,
    #[cfg(test)]
    Avx512Model,
}

/// `VIVARIUM_KERNEL` names no kernel that can run here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "VIVARIUM_KERNEL is \"{0}\", but the kernels that run on this processor are: {names}",
    names = Kernel::available().iter().map(|kernel| kernel.name()).collect::<Vec<_>>().join(", ")
)]
pub struct KernelError(String);

/// Work that is written once for all vector types. `run` must be inlined to get their instructions.
trait VectorTask {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

impl Kernel {
    /// The kernels that run on this processor, fastest first.
    pub fn available() -> Vec<Kernel> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, x86::has_avx2()),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            (InstructionSet::Neon, true),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (InstructionSet::Simd128, true),
            (InstructionSet::Portable, true),
            #[cfg(test)]
            (InstructionSet::Avx512Model, cfg!(target_arch = "x86_64")),
        ];
        kinds.into_iter().filter(|(_, runs)| *runs).map(|(kind, _)| Kernel(kind)).collect()
    }

    /// The fastest kernel.
    pub fn best() -> Kernel {
        Self::available()[0]
    }

    /// The kernel that `VIVARIUM_KERNEL` names, else the fastest.
    pub fn from_environment() -> Result<Kernel, KernelError> {
        let Some(wanted) = std::env::var_os("VIVARIUM_KERNEL").filter(|name| !name.is_empty()) else {
            return Ok(Self::best());
        };
        let wanted = wanted.to_string_lossy();
        let found =
            Self::available().into_iter().find(|kernel| crate::names::is_same(&wanted, kernel.name()));
        found.ok_or_else(|| KernelError(wanted.into_owned()))
    }

    /// The name in `VIVARIUM_KERNEL` and in JSON.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "avx2",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            InstructionSet::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::Simd128 => "simd128",
            InstructionSet::Portable => "portable",
            #[cfg(test)]
            InstructionSet::Avx512Model => "avx512-model",
        }
    }

    /// Runs ordinary code with this kernel's instructions open to the compiler. Only what is inlined into
    /// `work` gets them, so mark the closure and what it calls `#[inline(always)]`.
    pub(in crate::life) fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        struct Closure<F>(F);
        impl<T, F: FnOnce() -> T> VectorTask for Closure<F> {
            type Output = T;
            #[inline(always)]
            fn run<V: Lanes>(self) -> T {
                self.0()
            }
        }
        self.dispatch(Closure(work))
    }

    #[inline]
    fn dispatch<T: VectorTask>(self, task: T) -> T::Output {
        match self.0 {
            // SAFETY: `available` makes this kind only where the processor has the instructions.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::with_avx512(task) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::with_avx2(task) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            InstructionSet::Neon => task.run::<neon::Neon>(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::Simd128 => task.run::<simd128::Simd128<1>>(),
            InstructionSet::Portable => task.run::<Portable<2>>(),
            #[cfg(test)]
            InstructionSet::Avx512Model => task.run::<Portable<8, true>>(),
        }
    }
}
