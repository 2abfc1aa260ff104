//! Every game and every command keeps its limits at a huge size.
//!
//! Only processor time is measured, so a busy machine makes no difference. Ctrl-C stands for
//! `--time` too, since one poll heeds both.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::command::{Folder, grundy};

const POSITIONS: &str = include_str!("../data/huge_positions.txt");
const COMMANDS: &str = include_str!("../data/huge_commands.txt");
/// The server's requests are tested with it, and the others have no size.
const EXEMPT: [&str; 4] = ["serve", "games", "completions", "help"];

/// In hundredths of a second of processor time. Unoptimised code is over ten times slower.
const TIME_TO_STOP: u64 = if cfg!(debug_assertions) { 300 } else { 50 };
const MEMORY_MIB: u64 = 64;
/// The program's own code is not part of its growth.
const PROGRAM_MIB: u64 = 16;

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#'))
}

fn folder() -> Folder {
    let attacks = (0..100_000).map(|k| format!("{} {}\n", k % 30_011, k * 7919 % 29_989));
    let claim = "grundy proof 1\nposition arc_kayles(queens(31))\nvalue 0\n0 0 0 0\n";
    Folder::new()
        .with("attacks", String::from_iter(attacks))
        .with("batch", "cram(21, 23)\n".repeat(100_000))
        .with("claim", format!("{claim}end {:08x}\n", crc32fast::hash(claim.as_bytes())))
}

/// The processor time so far, and the most memory in MiB.
fn usage(process: u32) -> Option<(u64, u64)> {
    let read = |name| fs::read_to_string(format!("/proc/{process}/{name}")).ok();
    let (stat, status) = (read("stat")?, read("status")?);
    let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
    let peak = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some((times.map(|time| time.parse::<u64>().unwrap()).sum(), peak.parse::<u64>().ok()? >> 10))
}

/// Interrupts a command once it has worked for `head_start`, and gives the limit that it broke.
fn fault(folder: &Folder, line: &str, head_start: u64) -> Option<String> {
    let mut command = folder.command(&format!("{line} --memory {MEMORY_MIB}M --threads 1"));
    let errors = File::create(folder.path("errors")).unwrap();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors).spawn().unwrap();
    let mut interrupted = None;
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            let is_clean = matches!(status.code(), Some(0 | 1 | 3 | 130));
            return (!is_clean)
                .then(|| format!("{line}: {status}, {:.300}", folder.read("errors")));
        }
        let (time, memory) = usage(child.id()).unwrap_or_default();
        let is_late = interrupted.is_some_and(|since| time > since + TIME_TO_STOP);
        if is_late || memory > PROGRAM_MIB + MEMORY_MIB * 5 / 4 {
            child.kill().and_then(|()| child.wait()).unwrap();
            return Some(format!("{line}: still running after {time}0 ms, with {memory} MiB"));
        }
        if interrupted.is_none() && time >= head_start {
            let kill = format!("kill -INT {}", child.id());
            Command::new("sh").args(["-c", &kill]).status().unwrap();
            interrupted = Some(usage(child.id()).map_or(time, |(time, _)| time));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn assert_limits_hold<'a>(commands: impl Iterator<Item = &'a str>, head_start: u64) {
    let lines = commands.flat_map(|command| match command.contains("{}") {
        true => entries(POSITIONS).map(|it| command.replace("{}", &format!("\"{it}\""))).collect(),
        false => vec![command.to_owned()],
    });
    let folder = folder();
    let faults = Vec::from_iter(lines.filter_map(|line| fault(&folder, &line, head_start)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_game_and_command_is_listed() {
    for game in grundy("games --json").json()["games"].as_array().unwrap() {
        let call = format!("{}(", game["name"].as_str().unwrap());
        let is_listed = entries(POSITIONS).any(|position| position.starts_with(&call));
        assert!(is_listed, "add a huge {call}...) to tests/data/huge_positions.txt");
    }
    let help = grundy("--help");
    let listed = help.text().split_once("Commands:\n").unwrap().1.split("\n\n").next().unwrap();
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !name.is_empty() && !EXEMPT.contains(name)) {
        let is_listed = entries(COMMANDS).any(|command| command.starts_with(name));
        assert!(is_listed, "add a huge `{name}` to tests/data/huge_commands.txt");
    }
}

#[test]
fn every_game_keeps_its_limits() {
    assert_limits_hold(entries(COMMANDS).filter(|command| command.contains("{}")), 20);
}

#[test]
fn every_command_keeps_its_limits() {
    assert_limits_hold(entries(COMMANDS).filter(|command| !command.contains("{}")), 60);
}

#[test]
#[ignore = "takes minutes, and reaches furthest with --release"]
fn every_command_keeps_its_limits_on_every_game() {
    let more = [
        "solve {} --explain",
        "solve {} --all",
        "solve {} --genus --form",
        "solve {} --limit 0 --json",
        "kernel {}",
        "convert {} --to dot",
        "draw {} -o picture.png",
        "draw {} -o page.html",
        "play {} --second",
    ];
    assert_limits_hold(entries(COMMANDS).chain(more), 100);
}

#[test]
fn a_limited_address_space_stops_the_work_cleanly() {
    for line in [
        "solve 'nim(len([[0] * 10**4 for k in range(10**6)]))'",
        "solve 'nim(len([[0] * 10**4 for k in range(10**6)]))' --memory 8G",
        "table 'token(path(10**7), 0) + nim(n)' k=0..3 n=0..0 --each k --threads 200",
    ] {
        let run = Folder::new().run_under("ulimit -v 250000", line);
        assert!(run.status == 3 && run.stderr.contains("ulimit -v"), "{line}: {run:?}");
    }
}
