//! The variables that keep a runtime within an agent's share, since it would size itself by the whole machine.

use super::Limits;

/// PyTorch follows the first of these.
const THREAD_POOLS: [&str; 10] = [
    "OMP_NUM_THREADS",
    "OMP_THREAD_LIMIT",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
];
/// This many pools fit in the limit on processes, since each library has one of its own.
const POOLS_IN_LIMIT: u64 = 8;

pub fn thread_pools(threads: usize) -> [(&'static str, String); THREAD_POOLS.len()] {
    THREAD_POOLS.map(|name| (name, threads.to_string()))
}

pub fn of_sandbox(limits: Limits, cores: usize) -> Vec<(&'static str, String)> {
    let plain = [("HOME", "/tmp"), ("LANG", "C.UTF-8"), ("CARGO_BUILD_JOBS", "2")];
    let mut variables: Vec<_> = plain.map(|(name, value)| (name, value.to_owned())).into();
    variables.extend(thread_pools(match limits.processes {
        0 => cores,
        processes => cores.min((processes / POOLS_IN_LIMIT) as usize).max(1),
    }));
    if let heap @ 1.. = limits.memory_mib * 2 / 3 {
        variables.push(("JAVA_TOOL_OPTIONS", format!("-Xmx{heap}m -XX:ActiveProcessorCount=1")));
        variables.push(("NODE_OPTIONS", format!("--max-old-space-size={heap}")));
    }
    variables
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_has_a_thread_for_each_core_as_far_as_the_limit_on_processes_allows() {
        for (cores, processes, threads) in
            [(1, 128, "1"), (4, 128, "4"), (64, 128, "16"), (64, 0, "64"), (4, 5, "1")]
        {
            let variables = of_sandbox(Limits { memory_mib: 0, processes, files_mib: 1 }, cores);
            assert!(variables.contains(&("OPENBLAS_NUM_THREADS", threads.to_owned())), "{variables:?}");
        }
    }
}
