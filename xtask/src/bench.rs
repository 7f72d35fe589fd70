//! `cargo xtask bench`: runs every benchmark and prints Sough's speed beside each peer's.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo};
use crate::{peer, tools, wheel};

/// The benchmark that runs beside FastNoise2, once for each instruction set.
const KERNELS: &str = "kernels";

#[derive(clap::Args)]
pub struct Args {
    /// Run only the benchmarks whose name contains this, such as kernel, orbit, render, python or plugin
    filter: Option<String>,
    /// FastNoise2 1.1.1, built as a shared library, to run beside the kernels
    #[arg(long, value_name = "FILE")]
    fastnoise2: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    match args.filter.as_deref() {
        Some("python") => wheel::bench(),
        Some("plugin") => peer::bench(),
        _ => with_cargo(args),
    }
}

fn with_cargo(args: &Args) -> Result<()> {
    let peer = args.fastnoise2.as_deref().map(|path| {
        path.canonicalize().with_context(|| format!("--fastnoise2: cannot find {}", path.display()))
    });
    let peer = peer.transpose()?;
    ensure!(
        peer.iter().all(|path| path.is_file()),
        "--fastnoise2 takes the library itself, such as libFastNoise.so, and not its folder"
    );
    tools::debian(&["ffmpeg", "sox"])?;
    for package in shell::packages("--no-deps")? {
        let targets = package["targets"].as_array().into_iter().flatten();
        for target in targets.filter(|target| target["kind"][0] == "bench") {
            let [package, target] = [&package, target].map(|item| shell::text(item, "name"));
            let mut bench =
                cargo(&format!("bench --locked --package {package} --bench {target} --"));
            bench.args(&args.filter);
            bench.envs(peer.iter().map(|path| ("SOUGH_FASTNOISE2", path)));
            shell::run(&mut bench)?;
            for cap in lower_instruction_sets().into_iter().filter(|_| target == KERNELS) {
                shell::run(bench.env("SOUGH_SIMD", cap))?;
            }
        }
    }
    if args.filter.is_none() {
        wheel::bench()?;
        peer::bench()?;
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
