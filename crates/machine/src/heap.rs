//! Giving freed memory back to the system.
#![allow(unsafe_code)]

/// Less than this is not worth the page faults of taking it again.
const WORTH_RELEASING: u64 = 64 << 20;

/// Call it once work that took up to `bytes` has freed them. Glibc keeps freed small blocks
/// resident and maps large ones afresh, so without this the two add up and can pass a memory cap.
pub fn release_freed(bytes: u64) {
    if bytes >= WORTH_RELEASING {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it touches only blocks that are free, under the allocator's own locks.
        unsafe {
            libc::malloc_trim(0);
        }
    }
}
