//! A zome's memory, which grows only as far as its call's limit.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use wasmer::sys::vm::{
    LinearMemory, MemoryStyle, TableStyle, VMMemory, VMMemoryDefinition, VMTable, VMTableDefinition,
};
use wasmer::sys::{BaseTunables, Target, Tunables};
use wasmer::{MemoryError, MemoryType, Pages, TableType};

use super::stack::CallStack;

static BASE: LazyLock<BaseTunables> =
    LazyLock::new(|| BaseTunables::for_target(&Target::default()));

pub(super) struct MemoryBudget {
    pub stack: Arc<CallStack>,
    pub limit_bytes: usize,
    pub was_refused: AtomicBool,
}

/// Makes an instance's memory and tables as wasmer does, but for the limit.
pub(super) struct Limiting(pub Arc<MemoryBudget>);

struct Limited {
    inner: VMMemory,
    budget: Arc<MemoryBudget>,
    taken_bytes: usize,
}

impl Tunables for Limiting {
    fn memory_style(&self, memory: &MemoryType) -> MemoryStyle {
        BASE.memory_style(memory)
    }

    fn table_style(&self, table: &TableType) -> TableStyle {
        BASE.table_style(table)
    }

    fn create_host_memory(
        &self,
        ty: &MemoryType,
        style: &MemoryStyle,
    ) -> Result<VMMemory, MemoryError> {
        BASE.create_host_memory(ty, style)
    }

    unsafe fn create_vm_memory(
        &self,
        ty: &MemoryType,
        style: &MemoryStyle,
        place: NonNull<VMMemoryDefinition>,
    ) -> Result<VMMemory, MemoryError> {
        Ok(VMMemory(Box::new(Limited {
            // SAFETY: the caller's promise about `place` is passed on.
            inner: unsafe { BASE.create_vm_memory(ty, style, place) }?,
            budget: self.0.clone(),
            taken_bytes: 0,
        })))
    }

    fn create_host_table(&self, ty: &TableType, style: &TableStyle) -> Result<VMTable, String> {
        BASE.create_host_table(ty, style)
    }

    unsafe fn create_vm_table(
        &self,
        ty: &TableType,
        style: &TableStyle,
        place: NonNull<VMTableDefinition>,
    ) -> Result<VMTable, String> {
        // SAFETY: the caller's promise about `place` is passed on.
        unsafe { BASE.create_vm_table(ty, style, place) }
    }
}

impl LinearMemory for Limited {
    fn grow(&mut self, delta: Pages) -> Result<Pages, MemoryError> {
        let (budget, bytes) = (&self.budget, delta.bytes().0);
        if !budget.stack.take_memory(bytes, budget.limit_bytes) {
            budget.was_refused.store(true, Ordering::Relaxed);
            return Err(MemoryError::CouldNotGrow {
                current: self.size(),
                attempted_delta: delta,
            });
        }
        self.taken_bytes += bytes;
        self.inner.grow(delta)
    }

    fn ty(&self) -> MemoryType {
        self.inner.ty()
    }

    fn size(&self) -> Pages {
        self.inner.size()
    }

    fn style(&self) -> MemoryStyle {
        self.inner.style()
    }

    fn vmmemory(&self) -> NonNull<VMMemoryDefinition> {
        self.inner.vmmemory()
    }

    fn try_clone(&self) -> Result<Box<dyn LinearMemory>, MemoryError> {
        self.inner.try_clone()
    }

    fn copy(&mut self) -> Result<Box<dyn LinearMemory>, MemoryError> {
        self.inner.copy()
    }
}

impl Drop for Limited {
    fn drop(&mut self) {
        self.budget.stack.return_memory(self.taken_bytes);
    }
}

impl std::fmt::Debug for Limited {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.inner.fmt(f)
    }
}
