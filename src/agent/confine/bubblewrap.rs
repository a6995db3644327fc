//! The words that start bubblewrap, of a new version or of one before 0.8.

use std::ffi::OsString;
use std::path::PathBuf;

use super::mounts::Mounts;

const FLAGS: [&str; 8] = [
    "--unshare-all",
    "--unshare-user",
    "--cap-drop",
    "ALL",
    "--die-with-parent",
    "--new-session",
    "--hostname",
    "localhost",
];
/// In a user namespace of its own, an agent could mount file systems and so escape its limits.
const NO_USER_NAMESPACES: &str = "--disable-userns";
/// An old bubblewrap can neither forbid user namespaces nor limit a folder's size, so this script does both in a
/// namespace around it. It allows the two user namespaces that bubblewrap makes for a user other than root. It mounts a
/// folder of each size listed before `--`, in /sys because no sandbox shows anything from there.
const AROUND_OLD: &str = r#"echo 2 > /proc/sys/user/max_user_namespaces && mount -n -t tmpfs tmpfs /sys || exit 125; n=0
until [ "$1" = -- ]; do
    mount -n -t tmpfs -o "size=$1,mode=755,X-mount.mkdir" tmpfs /sys/$((n += 1)) || exit 125; shift
done; shift; exec "$@""#;
const NOBODY: &str = "65534";

pub struct Bubblewrap {
    pub path: PathBuf,
    is_old: bool,
}

impl Bubblewrap {
    pub fn find() -> Option<Self> {
        Some(Self { path: which::which("bwrap").ok()?, is_old: false })
    }

    /// Changes to the words for an old version, if that is why a trial failed. Returns whether it was.
    pub fn adapt_to(&mut self, failure: &str) -> bool {
        self.is_old = failure.contains(&format!("Unknown option {NO_USER_NAMESPACES}"));
        self.is_old
    }

    pub fn words(&self, mounts: Mounts<'_>) -> Vec<OsString> {
        let mut words = Vec::new();
        let mounts = if self.is_old {
            let mut sizes = Vec::new();
            let mounts = mounts.into_words(|bytes| {
                sizes.push(OsString::from(bytes.to_string()));
                vec!["--bind".into(), format!("/sys/{}", sizes.len()).into()]
            });
            let unshare = ["unshare", "--map-root-user", "--mount", "/bin/sh", "-c", AROUND_OLD, "sandbox"];
            words.extend(unshare.map(OsString::from).into_iter().chain(sizes));
            words.extend(["--".into(), self.path.clone().into()]);
            words.extend(["--uid", NOBODY, "--gid", NOBODY].map(OsString::from));
            mounts
        } else {
            words.extend([self.path.clone().into(), NO_USER_NAMESPACES.into()]);
            mounts.into_words(|bytes| vec!["--size".into(), bytes.to_string().into(), "--tmpfs".into()])
        };
        words.extend(FLAGS.map(OsString::from).into_iter().chain(mounts));
        words
    }
}
