use crate::Desk;

const STUDY: &str = "sweep hall.xml --vary door=0.6:1.2:0.6 --vary model=walker,orca --seeds 3";

fn reports(desk: &Desk, folders: &str) -> [String; 4] {
    let table = desk.succeeds(&format!("report {folders} -o r.html -o r.csv --runs runs.csv"));
    [table, desk.text("r.html"), desk.text("r.csv"), desk.text("runs.csv")]
}

fn results(desk: &Desk, folder: &str) -> Vec<std::path::PathBuf> {
    let entries = desk.path(folder).join("runs").read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "json")).collect()
}

#[test]
fn a_sweep_gives_what_single_runs_do_and_keeps_names_as_text() {
    let desk = Desk::with_hall();
    let table = desk.succeeds(STUDY);
    let [again, page, cases, runs] = reports(&desk, "hall-sweep");
    assert_eq!((&table, &page), (&again, &desk.text("hall-sweep/report.html")));

    let times = [1, 2, 3].map(|seed| {
        desk.json(&format!("run hall.xml --set door=1.2 --seed {seed}"))["clearance_time"].as_f64().unwrap()
    });
    let row = |name: &str| {
        cases.lines().find(|row| row.starts_with(name)).unwrap().split(',').nth(4).unwrap().parse::<f64>().unwrap()
    };
    assert!(
        (row("1.2,walker,3,3,") - times.iter().sum::<f64>() / 3.0).abs() < 1e-5
            && row("0.6,walker") > row("1.2,walker")
    );
    assert!(cases.contains(",'=1+1 flow,") && !cases.contains(",=") && runs.lines().count() == 13);
    assert!(page.contains("&lt;img&gt;: density") && !page.contains("<img") && page.matches("<svg").count() > 8);
}

#[test]
fn shards_in_one_folder_or_in_many_report_the_same() {
    let desk = Desk::with_hall();
    desk.succeeds(&format!("{STUDY} -o whole"));
    for shard in [3, 1, 2] {
        desk.succeeds(&format!("{STUDY} --shard {shard}/3 -o part{shard}"));
        desk.succeeds(&format!("{STUDY} --shard {}/3 --threads 1 -o shared", shard - 1));
    }
    assert!(desk.throng("report part1").stderr.contains("only 4 of 12 runs are done"));
    assert_eq!(reports(&desk, "part2 part1 part3"), reports(&desk, "whole"));
    assert_eq!(reports(&desk, "shared"), reports(&desk, "whole"));
}

#[cfg(unix)]
#[test]
fn a_killed_sweep_goes_on_where_it_was() {
    let (desk, study) = (Desk::with_hall(), "sweep hall.xml --seeds 60 --threads 1");
    let mut child = desk.command(&format!("{study} -o killed")).stdout(std::process::Stdio::null()).spawn().unwrap();
    crate::wait_until("a result", || results(&desk, "killed").len() > 1);
    child.kill().and_then(|()| child.wait()).unwrap();
    let [kept, damaged] = [0, 1].map(|index| results(&desk, "killed")[index].clone());
    let written = kept.metadata().unwrap().modified().unwrap();
    std::fs::write(damaged, "{\"format\":1,\"summ").unwrap();

    assert!(desk.throng("sweep killed").stderr.contains("of 60 runs are done already"));
    desk.succeeds(&format!("{study} -o whole"));
    assert_eq!(
        (reports(&desk, "killed"), kept.metadata().unwrap().modified().unwrap()),
        (reports(&desk, "whole"), written)
    );
}

#[test]
fn results_of_another_scene_are_never_mixed_in() {
    let desk = Desk::with_hall();
    let before = desk.succeeds("sweep hall.xml --seeds 2 -o s");
    desk.succeeds("sweep hall.xml --seeds 3 -o s --commands slurm");
    desk.write("hall.xml", &crate::HALL.replace("count=\"12\"", "count=\"20\""));
    desk.fails("sweep s", 1, "has changed since");
    assert!(desk.succeeds("sweep hall.xml --seeds 2 -o s") != before && results(&desk, "s").len() == 4);
    desk.succeeds("sweep hall.xml --seeds 1 -o other");
    desk.fails("report s other", 1, "different sweeps");
}

#[test]
fn mistakes_show_before_anything_runs() {
    let desk = Desk::with_hall();
    for (arguments, status, words) in [
        ("--vary gate=1,2", 1, "no <Parameter> is named \"gate\""),
        ("--vary Common.r=0.2,-1", 1, "cannot run with Common.r=-1"),
        ("--vary door=0,6,0,9", 2, "write decimals with a point"),
        ("--vary door=1:2", 2, "FIRST:LAST:STEP"),
        ("--vary door=1:9000:1 --seeds 9000", 1, "limit of 1000000 runs"),
        ("--vary Project.duration=5,50 --duration 9", 1, "--duration outranks it"),
        ("--shard 3/2", 2, "I/N"),
    ] {
        desk.fails(&format!("sweep hall.xml {arguments}"), status, words);
    }
    assert!(!desk.path("hall-sweep").exists());
    desk.fails("report .", 1, "not the folder of a sweep");
}

/// The folder's name would run commands, were it not quoted.
#[cfg(target_os = "linux")]
#[test]
fn gnu_parallel_and_an_array_script_run_the_whole_sweep() {
    let desk = Desk::with_hall();
    desk.succeeds(&format!("{STUDY} -o whole"));
    for (scheduler, run) in [
        ("parallel", "parallel --will-cite --halt now,fail=1 -j 2 < jobs"),
        (
            "slurm",
            "for task in $(seq $(sed -n 's/#SBATCH --array=1-//p' jobs)); do SLURM_ARRAY_TASK_ID=$task sh jobs; done",
        ),
    ] {
        let folder = format!("{scheduler} '$(touch hacked)\"; `touch hacked` {{}}");
        let jobs = desk.command(&format!("{STUDY} --commands {scheduler} -o")).arg(&folder).output().unwrap();
        std::fs::write(desk.path("jobs"), jobs.stdout).unwrap();
        let done = std::process::Command::new("sh")
            .args(["-ec", run])
            .current_dir(desk.path(""))
            .env("HOME", desk.path(""))
            .output()
            .unwrap();
        assert!(done.status.success() && !desk.path("hacked").exists(), "{}", String::from_utf8_lossy(&done.stderr));
        std::fs::rename(desk.path(&folder), desk.path(scheduler)).unwrap();
        assert_eq!(reports(&desk, scheduler), reports(&desk, "whole"));
    }
}
