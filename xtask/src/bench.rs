//! `cargo xtask bench`: runs every benchmark and prints Sough's speed beside each peer's.
//!
//! Most print their own tables. One of criterion's joins the last table by being named `WORK/sough` or
//! `WORK/PEER`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{self, cargo, target_dir};
use crate::tools;

/// The benchmark that runs beside FastNoise2, once for each instruction set.
const KERNELS: &str = "kernels";

#[derive(clap::Args)]
pub struct Args {
    /// Run only the benchmarks whose name contains this, such as kernel, orbit or render
    filter: Option<String>,
    /// FastNoise2 1.1.1, built as a shared library, to run beside the kernels
    #[arg(long, value_name = "FILE")]
    fastnoise2: Option<PathBuf>,
}

/// For each piece of work and each contender, the median time in nanoseconds: for one element
/// where the benchmark counts them, and otherwise for one run.
type Times = BTreeMap<String, BTreeMap<String, f64>>;

pub fn run(args: &Args) -> Result<()> {
    let peer = args.fastnoise2.as_deref().map(|path| {
        path.canonicalize().with_context(|| format!("--fastnoise2: cannot find {}", path.display()))
    });
    let peer = peer.transpose()?;
    ensure!(
        peer.iter().all(|path| path.is_file()),
        "--fastnoise2 takes the library itself, such as libFastNoise.so, and not its folder"
    );
    tools::debian(&["ffmpeg", "sox"])?;
    // An empty folder keeps older results out of the table.
    let results = shell::empty_folder(target_dir().join("bench"))?;
    for package in shell::packages("--no-deps")? {
        let targets = package["targets"].as_array().into_iter().flatten();
        for target in targets.filter(|target| target["kind"][0] == "bench") {
            let [package, target] = [&package, target].map(|item| shell::text(item, "name"));
            let mut bench =
                cargo(&format!("bench --locked --package {package} --bench {target} --"));
            bench.args(&args.filter).env("CRITERION_HOME", &results);
            bench.envs(peer.iter().map(|path| ("SOUGH_FASTNOISE2", path)));
            shell::run(&mut bench)?;
            for cap in lower_instruction_sets().into_iter().filter(|_| target == KERNELS) {
                shell::run(bench.env("SOUGH_SIMD", cap))?;
            }
        }
    }
    let mut times = Times::new();
    collect(&results, &mut times)?;
    if !times.is_empty() {
        print_table(&times);
    }
    if peer.is_none() {
        eprintln!(
            "note: the kernels had no FastNoise2 beside them; give a built copy with --fastnoise2"
        );
    }
    Ok(())
}

/// The values of `SOUGH_SIMD` that would lower the level on this processor, and that the peer has.
fn lower_instruction_sets() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let lower =
        [("avx2", is_x86_feature_detected!("avx512f")), ("sse", is_x86_feature_detected!("avx2"))];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [];
    lower.into_iter().filter_map(|(cap, is_lower): (_, bool)| is_lower.then_some(cap)).collect()
}

fn collect(folder: &Path, times: &mut Times) -> Result<()> {
    let read = |name: &str| -> Result<Value> {
        Ok(serde_json::from_slice(&fs::read(folder.join("new").join(name))?)?)
    };
    if !folder.join("new").is_dir() {
        let mut entries = folder.read_dir().into_iter().flatten();
        return entries.try_for_each(|entry| collect(&entry?.path(), times));
    }
    let benchmark = read("benchmark.json")?;
    let nanoseconds = read("estimates.json")?["median"]["point_estimate"].as_f64();
    let nanoseconds = nanoseconds.context("criterion recorded no median")?;
    let elements = benchmark["throughput"]["Elements"].as_f64().unwrap_or(1.0);
    let [work, contender] =
        ["group_id", "function_id"].map(|id| shell::text(&benchmark, id).to_owned());
    times.entry(work).or_default().insert(contender, nanoseconds / elements);
    Ok(())
}

fn print_table(times: &Times) {
    println!("\n| Work | Sough | Peer | Its time | Sough's speed |\n|---|--:|---|--:|--:|");
    for (work, contenders) in times {
        let own = contenders.get("sough").copied();
        for (name, &time) in contenders {
            match own {
                Some(own) if name != "sough" => {
                    let ratio = time / own;
                    println!("| {work} | {} | {name} | {} | {ratio:.1}× |", show(own), show(time));
                }
                Some(_) if contenders.len() > 1 => {}
                Some(_) => println!("| {work} | {} | | | |", show(time)),
                None => println!("| {work} {name} | {} | | | |", show(time)),
            }
        }
    }
}

fn show(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= *size).unwrap_or((1.0, "ns"));
    format!("{:.2} {unit}", nanoseconds / size)
}
