//! How the processor, the system and threads get at the engines' large lists. Nothing here changes what a list holds.

use std::sync::atomic::AtomicU32;

/// A list of fewer bytes is left to the allocator.
const LARGE_BYTES: usize = 1 << 20;

/// Asks the processor to fetch `item` into its cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes nothing, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// The same words, for several threads to write at once.
pub fn as_atomic(words: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the two types have the same layout, and the borrow keeps all other access away.
    unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
}

/// Makes room for `length` items. A list that becomes large gets addresses for `most` bytes at once, which
/// cost nothing until they are used: to move it later would need its memory twice.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, length: usize, max_bytes: u64) {
    if length > list.capacity() && length * size_of::<T>() >= LARGE_BYTES && cfg!(target_pointer_width = "64")
    {
        let items = (max_bytes / size_of::<T>() as u64) as usize;
        if items > length && list.try_reserve_exact(items - list.len()).is_ok() {
            prefer_huge_pages(list);
        }
    }
}

/// Random access to a large list waits less for the page tables if the pages are huge.
pub fn prefer_huge_pages<T>(list: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    advise(list, 0, libc::MADV_HUGEPAGE);
    #[cfg(not(target_os = "linux"))]
    let _ = list;
}

/// Gives the memory after a list's last item back to the system, and keeps its addresses.
pub fn release_unused<T>(list: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    advise(list, list.len(), libc::MADV_DONTNEED);
    #[cfg(not(target_os = "linux"))]
    let _ = list;
}

/// Advises on the whole pages from item `first` to the end of the list's capacity.
#[cfg(target_os = "linux")]
fn advise<T>(list: &mut Vec<T>, first: usize, advice: libc::c_int) {
    /// A multiple of every size of ordinary page.
    const PAGE: usize = 1 << 16;
    let start = list.as_mut_ptr().wrapping_add(first);
    let end = list.as_ptr().wrapping_add(list.capacity());
    let from = start.addr().next_multiple_of(PAGE);
    let to = end.addr() / PAGE * PAGE;
    if from + LARGE_BYTES <= to {
        // SAFETY: the pages lie within the list's own allocation. The one advice that discards their content
        // is given only for those past its last item.
        unsafe { libc::madvise(start.with_addr(from).cast(), to - from, advice) };
    }
}
