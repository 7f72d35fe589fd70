//! `cargo xtask bench`: runs every benchmark and prints Sough's speed beside each peer's.
//!
//! A benchmark takes part by being named `WORK/sough` or `WORK/PEER`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{self, cargo, target_dir};
use crate::tools;

/// Work with this prefix is also summed up as a geometric mean.
const KERNEL: &str = "kernel-";

#[derive(clap::Args)]
pub struct Args {
    /// Run only the benchmarks whose name matches this regular expression
    filter: Option<String>,
}

/// For each piece of work and each contender, the median time in nanoseconds: for one element
/// where the benchmark counts them, and otherwise for one run.
type Times = BTreeMap<String, BTreeMap<String, f64>>;

pub fn run(args: &Args) -> Result<()> {
    tools::debian(&["ffmpeg", "sox"])?;
    // An empty folder keeps older results out of the table.
    let results = shell::empty_folder(target_dir().join("bench"))?;
    for package in shell::packages("--no-deps")? {
        let targets = package["targets"].as_array().into_iter().flatten();
        for target in targets.filter(|target| target["kind"][0] == "bench") {
            let [package, target] = [&package, target].map(|item| shell::text(item, "name"));
            let mut bench =
                cargo(&format!("bench --locked --package {package} --bench {target} --"));
            shell::run(bench.args(&args.filter).env("CRITERION_HOME", &results))?;
        }
    }
    let mut times = Times::new();
    collect(&results, &mut times)?;
    ensure!(!times.is_empty(), "no benchmark ran");
    print_table(&times);
    Ok(())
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
    let mut kernel_ratios = Vec::new();
    for (work, contenders) in times {
        let own = contenders.get("sough").copied();
        for (name, &time) in contenders {
            match own {
                Some(own) if name != "sough" => {
                    let ratio = time / own;
                    println!("| {work} | {} | {name} | {} | {ratio:.1}× |", show(own), show(time));
                    kernel_ratios.extend(work.starts_with(KERNEL).then_some(ratio));
                }
                Some(_) if contenders.len() > 1 => {}
                Some(_) => println!("| {work} | {} | | | |", show(time)),
                None => println!("| {work} {name} | {} | | | |", show(time)),
            }
        }
    }
    if !kernel_ratios.is_empty() {
        let mean = kernel_ratios.iter().product::<f64>().powf(1.0 / kernel_ratios.len() as f64);
        println!("| kernels, geometric mean | | | | {mean:.1}× |");
    }
}

fn show(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= *size).unwrap_or((1.0, "ns"));
    format!("{:.2} {unit}", nanoseconds / size)
}
