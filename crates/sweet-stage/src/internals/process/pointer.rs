//! Tells function pointers apart, in a way that holds for every run of one executable.

/// Where `function` is in the executable, if `F` is `Pointer`, the type of a function pointer.
pub(crate) fn offset_of<F, Pointer>(function: &F) -> Option<usize> {
    const { assert!(size_of::<Pointer>() == size_of::<usize>()) };
    (typeid::of::<F>() == typeid::of::<Pointer>()).then(|| {
        // SAFETY: `F` is a function pointer, which has the size of an address.
        let absolute: usize = unsafe { std::mem::transmute_copy(function) };
        // Each run loads the executable at another place.
        absolute.wrapping_sub(super::scratch::folder as *const () as usize)
    })
}
