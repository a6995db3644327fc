//! The Python environment of `--venv`, and the thread pools of its libraries.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::defaults::as_ordinary_user;
use super::submit;
use crate::support::{EXAMPLES, HALL, Process, Room, assert_says};

fn python(room: &Room, interpreter: &str, arguments: &str) -> String {
    Process::start(room.command(interpreter, arguments)).end().ok().stdout.trim().to_owned()
}

/// Makes an environment that holds the package `coursework`, and returns its folder of packages.
fn make_venv(room: &Room, base: &str, folder: &str) -> PathBuf {
    python(room, base, &format!("-m venv --without-pip '{folder}'"));
    let own = room.path(folder).join("bin/python3");
    let packages = python(room, own.to_str().unwrap(), "-c 'import site; print(site.getsitepackages()[0])'");
    fs::write(format!("{packages}/coursework.py"), "").unwrap();
    packages.into()
}

/// Installs a Python in `home/.local`, which is reached through links as uv's is.
fn python_in_home(room: &Room) -> String {
    let library = python(room, "/usr/bin/python3", "-c 'import os; print(os.path.dirname(os.__file__))'");
    for folder in ["pythons/3.x.1/bin", "pythons/3.x.1/lib"] {
        fs::create_dir_all(room.path("home/.local").join(folder)).unwrap();
    }
    fs::copy("/usr/bin/python3", room.path("home/.local/pythons/3.x.1/bin/python3")).unwrap();
    Process::start(room.command("cp", &format!("-R {library} home/.local/pythons/3.x.1/lib"))).end().ok();
    symlink("3.x.1", room.path("home/.local/pythons/3.x")).unwrap();
    room.path("home/.local/pythons/3.x/bin/python3").display().to_string()
}

/// Writes the starter agent, with `first_lines` before it.
fn python_agent(room: &Room, file: &str, first_lines: &str) {
    let starter = fs::read_to_string(format!("{EXAMPLES}/agent.py")).unwrap();
    room.write(file, format!("{first_lines}\n{starter}"));
}

/// A folder with a build, a lone file that names the system's Python, and a script. Each needs `coursework`.
fn class(room: &Room, check: &str) {
    python_agent(room, "class/ann/agent.py", &format!("import coursework, os, sys\n{check}"));
    room.write("class/ann/matchhall.toml", "build = 'python3 -c \"import coursework\"'");
    python_agent(room, "class/bob.py", &format!("#!/usr/bin/python3\nimport coursework, os, sys\n{check}"));
    submit(room, "cid", "python3 -c 'import coursework' || exit 3");
}

#[test]
fn a_folder_that_is_no_working_environment_is_refused_with_the_cause() {
    let room = Room::uncapped();
    room.write("course/.venv/pyvenv.cfg", "home = /nowhere\n");
    room.write("course/.venv/bin/activate", "");
    room.write("a:b/pyvenv.cfg", "");
    room.write("notes/deep/down/file", "");
    for (folder, words) in [
        ("missing", &["No such file", "python3 -m venv missing"][..]),
        ("notes/deep/down", &["not a Python environment", "pyvenv.cfg", "python3 -m venv"]),
        ("notes/deep/down/file", &["not a Python environment"]),
        ("course", &["not a Python environment", "Did you mean", "course/.venv?"]),
        ("course/.venv/bin/activate", &["Did you mean", "course/.venv?"]),
        ("a:b", &["cannot go on the path", "`:`"]),
        ("course/.venv", &["bin/python3 does not run", "make it again"]),
    ] {
        room.run(&format!("referee bot:random bot:random --venv {folder}")).fails(2, words);
    }
}

#[test]
#[ignore = "needs bubblewrap and python3"]
fn agents_and_builds_use_the_environment_wherever_it_lies_and_see_nothing_beside_it() {
    let room = Room::uncapped();
    let base = python_in_home(&room);
    let secrets = ["roster.csv", "home/secret", "home/.local/pythons/3.x.1/share/secret"];
    secrets.iter().for_each(|secret| room.write(secret, "x"));
    let hidden = secrets.map(|secret| room.path(secret));
    let check = format!(
        "assert '.local' in sys.base_prefix and '.local' in os.__file__\n\
         assert not any(map(os.path.exists, {hidden:?})) and not os.access(coursework.__file__, os.W_OK)"
    );
    class(&room, &check);
    for folder in [".venv", "home/my envs/ai", "."] {
        make_venv(&room, &base, folder);
        let mut hall = room.command(HALL, &format!("local class 1 -b 2 --venv '{folder}' --fresh --json"));
        hall.env("HOME", room.path("home"));
        let played = Process::start(hall).end().ok();
        assert_eq!(played.reasons(), ["rules"; 6], "{folder}: {played:?}");
    }
    // A command's working folder is covered in the sandbox, and this one holds the environment.
    let named = room.run("referee 'python3 class/bob.py' bot:random -b 2 --sandbox --venv .venv --json").ok();
    assert_eq!(named.reasons(), ["rules"], "{named:?}");
}

#[test]
#[ignore = "needs python3"]
fn the_environment_and_the_limit_on_threads_also_hold_without_the_sandbox() {
    let room = Room::uncapped();
    make_venv(&room, "/usr/bin/python3", ".venv");
    let cores = (std::thread::available_parallelism().unwrap().get() / 2).max(1);
    class(&room, &format!("assert os.environ['MKL_NUM_THREADS'] == '{cores}'"));
    python_agent(&room, "house.py", "import coursework, os\nassert os.environ['MKL_NUM_THREADS'] == '99'");
    room.write("course.toml", "submissions = 'class'\n[[entrant]]\nagent = 'house.py'\n");
    let mut hall = room.command(HALL, "local course.toml 1 -b 2 -j 1 --no-sandbox --venv .venv --json");
    hall.env("MKL_NUM_THREADS", "99");
    let played = Process::start(hall).end().ok();
    assert_eq!(played.reasons(), ["rules"; 12], "{played:?}");
}

#[test]
#[ignore = "needs bubblewrap, python3, and root to become an ordinary user"]
fn an_ordinary_user_builds_and_plays_with_an_environment_and_hears_of_a_package_that_is_hidden() {
    let room = Room::uncapped();
    let packages = make_venv(&room, "/usr/bin/python3", ".venv");
    room.write("solutions/best.py", "");
    fs::write(packages.join("editable.pth"), room.path("solutions").to_str().unwrap()).unwrap();
    class(&room, "import importlib.util\nassert not importlib.util.find_spec('best')");
    let played = Process::start(as_ordinary_user(&room, "local class 1 -b 2 --venv .venv --json")).end().ok();
    assert_eq!(played.reasons(), ["rules"; 6], "{played:?}");
    assert_says(&played.stderr, &["solutions, which the sandbox hides"]);
}

#[test]
#[ignore = "needs bubblewrap, and first on the path a virtual environment with numpy"]
fn numpy_starts_no_more_threads_than_the_agent_has_cores() {
    let room = Room::uncapped();
    let venv = python(&room, "python3", "-c 'import numpy, sys; print(sys.prefix)'");
    let cores = (std::thread::available_parallelism().unwrap().get() / 2).max(1);
    let check = format!(
        "import numpy, os\nnumpy.ones((300, 300)) @ numpy.ones((300, 300))\n\
         assert len(os.listdir('/proc/self/task')) <= {cores}"
    );
    ["class/ann/agent.py", "class/bob.py"].iter().for_each(|file| python_agent(&room, file, &check));
    for flag in ["--sandbox", "--no-sandbox"] {
        let played =
            room.run(&format!("local class 1 -b 2 -j 1 --startup 60 --venv {venv} {flag} --fresh --json"));
        assert_eq!(played.reasons(), ["rules"; 2], "{played:?}");
    }
}
