//! The fields of INFO about scripts and functions.

use super::Report;
use crate::Ctx;

pub fn memory(cx: &Ctx, report: &mut Report) {
    let (cache, functions) = (&cx.scripts.cache, &cx.scripts.functions);
    let (eval_vm, functions_vm) = (cache.memory() as u64, functions.memory() as u64);
    report.size("used_memory_lua", eval_vm);
    report.counts(&[
        ("used_memory_vm_eval", eval_vm),
        ("used_memory_scripts_eval", cache.size as u64),
        ("number_of_cached_scripts", cache.count() as u64),
        ("number_of_functions", functions.count() as u64),
        ("number_of_libraries", functions.libraries().len() as u64),
        ("used_memory_vm_functions", functions_vm),
    ]);
    report.size("used_memory_vm_total", eval_vm + functions_vm);
    report.field("used_memory_functions", &functions.size());
    report.size("used_memory_scripts", (cache.size + functions.size()) as u64);
}

pub fn stats(cx: &Ctx, report: &mut Report) {
    report.field("evicted_scripts", &cx.stats.evicted_scripts);
}
