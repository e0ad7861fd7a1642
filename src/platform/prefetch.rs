//! Asking for memory before it is needed.

/// Where safe Rust has no instruction for it, `read` loads the item instead.
#[inline(always)]
pub(crate) fn prefetch<T, U>(item: &T, read: impl FnOnce(&T) -> U) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        let address = std::ptr::from_ref(item).cast();
        return sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    std::hint::black_box(read(item));
}
