//! How much of the machine a universe may use.

use super::{Engine, Kernel};
use crate::numbers::memory;

const REMEDY: &str =
    if crate::IN_BROWSER { "use the desktop app, which has more" } else { "raise the cap with --memory" };

/// Caps on threads and memory, the engine and the vector kernel. None of them changes a result.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// The most threads that compute at once.
    pub threads: usize,
    /// The most bytes for cells.
    pub memory: u64,
    /// The part of that which is taken by others, or kept free.
    pub in_use: u64,
    /// The one engine to use; `None` to measure and choose.
    pub engine: Option<Engine>,
    /// The vector instructions to use.
    pub kernel: Kernel,
}

/// Something was refused because it needs more memory than it may have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum OutOfMemory {
    #[error(
        "{what} needs {} of memory, and the cap is {}; make it smaller, or {REMEDY}",
        memory(*needed), memory((*cap).into())
    )]
    PastCap { what: String, needed: u128, cap: u64 },
    #[error("the pattern has filled the memory cap of {}; {REMEDY}", memory((*.0).into()))]
    Full(u64),
    #[error("the system could not spare {} of memory", memory(*.0))]
    Refused(u128),
}

/// Half the machine's memory, but at most 4G.
#[cfg(not(target_family = "wasm"))]
fn usual_memory() -> u64 {
    use sysinfo::{MemoryRefreshKind, RefreshKind, System};
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    let total = match system.total_memory() {
        0 => u64::MAX,
        total => system.cgroup_limits().map_or(total, |container| container.total_memory),
    };
    (total / 2).min(4 << 30)
}

/// A page has 4G of addresses at most, and never gives any back. A list that grows is there twice as it moves,
/// and a film or an analysis has a universe of its own.
#[cfg(target_family = "wasm")]
fn usual_memory() -> u64 {
    512 << 20
}

impl Default for Resources {
    /// All cores, the usual share of memory, and the fastest kernel.
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            memory: usual_memory(),
            in_use: 0,
            engine: None,
            kernel: Kernel::best(),
        }
    }
}

impl Resources {
    /// The bytes that may be filled.
    pub fn room(&self) -> u64 {
        self.memory.saturating_sub(self.in_use).min(isize::MAX as u64)
    }

    /// Checks, before anything is allocated, that `needed` bytes are within the cap.
    pub fn afford(&self, needed: u128, what: impl FnOnce() -> String) -> Result<(), OutOfMemory> {
        if needed <= self.room().into() { Ok(()) } else { Err(self.refusal(needed, what())) }
    }

    /// The error for something that is known to be too large.
    pub fn refusal(&self, needed: u128, what: String) -> OutOfMemory {
        OutOfMemory::PastCap { what, needed: needed.saturating_add(self.in_use.into()), cap: self.memory }
    }

    /// Checks that something which grows bit by bit may grow to `bytes`.
    #[inline]
    pub fn fill(&self, bytes: u64) -> Result<(), OutOfMemory> {
        if bytes <= self.room() { Ok(()) } else { Err(OutOfMemory::Full(self.memory)) }
    }
}
