//! Works out why the sandbox cannot be used on this machine, and what would mend that.

use std::path::Path;

use super::tree::read_number;

/// The only bubblewrap to which Ubuntu's profile applies.
const SYSTEM_BUBBLEWRAP: &str = "/usr/bin/bwrap";
const LOAD_PROFILE: [&str; 3] = [
    "sudo apt install apparmor-profiles",
    "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
];
/// AppArmor lets the namespace be made, and then refuses its first use. Without its default profile, it refuses at once.
const APPARMOR_SIGNS: [&str; 4] =
    ["uid map", "uid_map", "loopback: Failed RTM_NEW", "failed: Permission denied"];

pub struct Unavailable {
    pub why: String,
    /// It ends with a full stop, or with an empty line after commands.
    cure: String,
}

impl Unavailable {
    pub fn not_linux() -> Self {
        Self {
            why: "it needs Linux, with /proc".to_owned(),
            cure: "Run Matchhall on Linux, or in a virtual machine with Linux.".to_owned(),
        }
    }

    pub fn not_installed() -> Self {
        let cure = "Install bubblewrap (`sudo apt install bubblewrap` on Debian or Ubuntu).".to_owned();
        Self { why: "bwrap is missing".to_owned(), cure }
    }

    /// `why` includes what `bubblewrap` said when it failed.
    pub fn of_trial(why: String, bubblewrap: &Path) -> Self {
        let is_set = |name: &str, value| {
            read_number(format!("/proc/sys/{}", name.replace('.', "/")), "") == Some(value)
        };
        let says = |signs: &[&str]| signs.iter().any(|sign| why.contains(sign));
        let is_refused = says(&["No permissions to creat", "unshare failed: Operation not permitted"]);
        let cure = if says(&["ENOSPC", "No space left"]) && is_set("user.max_user_namespaces", 0) {
            change_setting("user.max_user_namespaces", 15000)
        } else if is_refused && is_set("kernel.unprivileged_userns_clone", 0) {
            change_setting("kernel.unprivileged_userns_clone", 1)
        } else if says(&APPARMOR_SIGNS) && is_set("kernel.apparmor_restrict_unprivileged_userns", 1) {
            allow_in_apparmor(bubblewrap)
        } else if is_refused || says(&["Can't mount proc", "Failed to make / slave"]) {
            "The sandbox needs user namespaces, which a container usually forbids. Run Matchhall outside the container."
                .to_owned()
        } else {
            "The sandbox needs bubblewrap 0.6 or later, on a Linux that allows user namespaces.".to_owned()
        };
        Self { why, cure }
    }

    /// The cause and the cure, and then any `other_way` forward.
    pub fn explain(&self, other_way: &str) -> String {
        let gap = if self.cure.ends_with('\n') { "" } else { " " };
        format!("{}. {}{gap}{other_way}", self.why.trim_end_matches('.'), self.cure).trim_end().to_owned()
    }
}

fn allow_in_apparmor(bubblewrap: &Path) -> String {
    let cause = "AppArmor forbids user namespaces here (kernel.apparmor_restrict_unprivileged_userns).";
    let cure = with_commands(&format!("{cause} To allow them for bubblewrap alone"), &LOAD_PROFILE);
    if bubblewrap.canonicalize().is_ok_and(|path| path == Path::new(SYSTEM_BUBBLEWRAP)) {
        return cure;
    }
    format!(
        "{cure}That allows only {SYSTEM_BUBBLEWRAP}, from `sudo apt install bubblewrap`, so take {} off your PATH.",
        bubblewrap.display()
    )
}

fn change_setting(name: &str, value: u32) -> String {
    with_commands(
        &format!("User namespaces are turned off here ({name} is 0). To turn them on"),
        &[
            &format!("echo {name}={value} | sudo tee /etc/sysctl.d/99-user-namespaces.conf"),
            "sudo sysctl --system",
        ],
    )
}

fn with_commands(words: &str, commands: &[&str]) -> String {
    format!("{words}, run:\n\n    {}\n\n", commands.join("\n    "))
}
