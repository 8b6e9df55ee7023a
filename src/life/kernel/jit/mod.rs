//! Machine code for a rule, made at run time for AVX2 and AVX-512.
//!
//! The compiled kernel has the shortest circuit only for Life. Any other rule gets its own gates here, in registers, with
//! nothing to look up. Where a system lets no program make code, the compiled kernel does the work.

mod assembler;
mod formula;
mod listing;
mod registers;
mod sweeps;
#[cfg(test)]
mod tests;

use std::mem::MaybeUninit;
use std::sync::OnceLock;

use assembler::{Assembler, ENTRY, Vectors};
use memmap2::{Mmap, MmapMut};
use registers::SCRATCH_SLOTS;
pub use sweeps::{Layout, RuleLogic};

use super::{InstructionSet, Kernel, MAX_VECTOR_BYTES};

/// The code of one rule, each kind made when it is first asked for.
#[derive(Debug)]
pub struct RuleCode {
    logic: RuleLogic,
    /// By layout, and by whether it is for AVX-512.
    functions: [[OnceLock<Option<Function>>; 2]; 2],
}

impl RuleCode {
    pub fn new(logic: RuleLogic) -> Self {
        Self { logic, functions: Default::default() }
    }

    /// `None` if the compiled kernel has to do the work.
    #[inline]
    pub fn function(&self, kernel: Kernel, layout: Layout) -> Option<&Function> {
        let vectors = match (kernel.0, layout) {
            (InstructionSet::Avx2, _) => Vectors::Avx2,
            (InstructionSet::Avx512, Layout::Rows) => Vectors::Avx512,
            (InstructionSet::Avx512, Layout::Square) => Vectors::HalfAvx512,
            _ => return None,
        };
        let function = &self.functions[layout as usize][usize::from(vectors != Vectors::Avx2)];
        function.get_or_init(|| Function::new(&self.logic, layout, vectors)).as_ref()
    }
}

/// Where the machine code keeps what does not fit its registers.
#[repr(C, align(64))]
struct Scratch([[u8; MAX_VECTOR_BYTES]; SCRATCH_SLOTS]);

/// Code that this processor can run.
#[derive(Debug)]
pub struct Function {
    memory: Mmap,
    /// The width of its vectors.
    pub vector_bytes: usize,
    /// The most rows for one call.
    pub max_rows: usize,
}

impl Function {
    /// The memory is never writable and executable at once.
    fn new(logic: &RuleLogic, layout: Layout, vectors: Vectors) -> Option<Self> {
        let (listing, max_rows) = sweeps::listing_for(logic, layout, vectors != Vectors::Avx2)?;
        let mut assembler = Assembler::new(vectors);
        registers::assemble(&listing, &mut assembler)?;
        let code = assembler.finish();
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        let vector_bytes = if vectors == Vectors::Avx512 { 64 } else { 32 };
        Some(Self { memory: memory.make_exec().ok()?, vector_bytes, max_rows })
    }

    /// Makes the next generation of one vector in each of some rows.
    ///
    /// # Safety
    ///
    /// There are 1 to `max_rows` rows. A vector must be readable in each of `rows + 2` rows at `from`, and writable in each of
    /// `rows` rows at `to`. For [`Layout::Rows`], so must two more bytes at `from` and one more at `to`.
    #[inline(always)]
    pub unsafe fn call(&self, from: *const u8, to: *mut u8, stride: usize, rows: usize) {
        type Signature = unsafe extern "sysv64" fn(*const u8, *mut u8, usize, *mut Scratch, usize);
        let mut scratch = MaybeUninit::uninit();
        // SAFETY: the assembler has made a function of this signature, for instructions that the kernel has. It reads
        // no scratch memory that it has not written, and touches nothing else beyond what the caller promises.
        unsafe {
            let function = std::mem::transmute::<*const u8, Signature>(self.memory.as_ptr().add(ENTRY));
            function(from, to, stride, scratch.as_mut_ptr(), rows);
        }
    }
}
