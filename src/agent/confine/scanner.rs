//! Finds which of the machine's processes belong to which of the hall's programs.

use std::collections::{HashMap, HashSet};
use std::fs;

use super::registry::{Programs, REGISTRY};
use super::tree::{self, Stat};
use crate::util::os::Signal;
use crate::util::{lock, os};

/// A process in the middle of `exec` shows no environment, so one without an owner is checked this many times.
const CHECK_LIMIT: u8 = 2;

pub struct ProcessScanner {
    /// No process that is older than the hall can be an agent's.
    hall_started: u64,
    /// How often each process that belongs to no program has been checked.
    unowned: HashMap<u32, u8>,
}

impl ProcessScanner {
    pub fn new() -> Self {
        let hall_started = Stat::of(std::process::id()).map_or(0, |stat| stat.started);
        Self { hall_started, unowned: HashMap::new() }
    }

    /// Brings each program's members up to date, and kills what an ended program has left behind.
    pub fn scan(&mut self) -> Programs {
        // Processes are listed before programs, so a process whose program is missing has outlived it.
        let Some(all) = tree::numbered("/proc") else { return Programs::new() };
        let (programs, alive) = (REGISTRY.programs(), HashSet::<u32>::from_iter(all.iter().copied()));
        self.unowned.retain(|process, _| alive.contains(process));
        let mut owners = HashMap::new();
        for (&number, program) in &programs {
            owners.extend(lock(program).members.iter().map(|&member| (member, number)));
        }
        for &process in &all {
            if !owners.contains_key(&process)
                && let Some(number) = self.find_owner(process, &owners)
            {
                match programs.get(&number) {
                    Some(_) => drop(owners.insert(process, number)),
                    None => os::signal_process(process, Signal::Kill),
                }
            }
        }
        let mut members = HashMap::<u64, Vec<u32>>::new();
        for process in all {
            owners.get(&process).iter().for_each(|&&number| members.entry(number).or_default().push(process));
        }
        let mut has_changed = false;
        for (number, program) in &programs {
            let (mut program, mut members) = (lock(program), members.remove(number).unwrap_or_default());
            let Some(leader) = program.leader else { continue };
            if !members.contains(&leader) {
                members.push(leader);
            }
            let has_left = |&member: &u32| os::group_of(member).is_some_and(|group| group != leader);
            let escaped: Vec<_> = members.iter().copied().filter(has_left).collect();
            has_changed |= escaped != program.escaped;
            program.members = members;
            program.set_escaped(escaped);
        }
        if has_changed {
            REGISTRY.publish();
        }
        programs
    }

    /// The number of the program that started `process`.
    fn find_owner(&mut self, process: u32, owners: &HashMap<u32, u64>) -> Option<u64> {
        let checks = self.unowned.entry(process).or_default();
        if *checks >= CHECK_LIMIT {
            return None;
        }
        *checks += 1;
        let stat = Stat::of(process).filter(|stat| stat.started >= self.hall_started)?;
        let by_mark = || REGISTRY.number_in(&fs::read(format!("/proc/{process}/environ")).ok()?);
        let number = owners.get(&stat.parent).or(owners.get(&stat.group)).copied().or_else(by_mark)?;
        // It is examined again if its program ends before it is listed there.
        self.unowned.remove(&process);
        Some(number)
    }
}
