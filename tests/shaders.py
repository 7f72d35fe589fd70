"""Runs what `sough shader` writes on Mesa's software renderers, and compares it with `sough field`.

GLSL runs on OpenGL. WGSL runs on Vulkan through wgpu, and so does HLSL once glslang has compiled it.
`cargo xtask test` runs this file.
"""

import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import moderngl
import numpy as np
import wgpu
from wgpu.utils.compute import compute_with_buffers

KINDS = "value gradient perlin simplex opensimplex worley worley2 worley-edge".split()
SIDE = 24
# Floats hold every point exactly, and none lies on the edge of a step.
STEP = 37 / 256
OFF_LATTICE = np.array([3, 5, 7]) / 1024
ARGUMENTS = {1: "p.x", 2: "p.xy", 3: "p.xyz"}

os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
os.environ["WGPU_BACKEND_TYPE"] = "Vulkan"
wgpu.utils.preconfigure_default_device("tests", force_fallback_adapter=True)
GL = moderngl.create_context(standalone=True, backend="egl", require=330)


def sough(words):
    command = [os.environ["SOUGH_COMMAND"], *words.split()]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def glslang(source, suffix, *flags):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / f"in.{suffix}").write_text(source)
        command = ["glslangValidator", *flags, f"in.{suffix}"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout
        return b"".join(path.read_bytes() for path in Path(folder).glob("*.spv"))


def run_glsl(code, call, points):
    main = f"in vec4 p; out float value; void main() {{ value = {call}; }}"
    glslang(f"#version 300 es\nprecision highp float;\n{code}{main}", "frag")
    with GL, GL.scope(GL.simple_framebuffer((1, 1))):
        program = GL.program(f"#version 330\n{code}{main}", varyings=["value"])
        values = GL.buffer(reserve=4 * len(points))
        GL.vertex_array(program, GL.buffer(points), "p").transform(values)
        return np.frombuffer(values.read(), "f4")


def compute(shader, points):
    count = len(points)
    return np.array(
        compute_with_buffers({0: points}, {1: (count, "f")}, shader, n=count)[1]
    )


def run_wgsl(code, call, points):
    main = f"""
        @group(0) @binding(0) var<storage, read> points: array<vec4f>;
        @group(0) @binding(1) var<storage, read_write> values: array<f32>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) n: vec3u) {{
            let p = points[n.x]; values[n.x] = {call};
        }}"""
    return compute(code + main, points)


def run_hlsl(code, call, points):
    main = f"""
        [[vk::binding(0)]] StructuredBuffer<float4> points;
        [[vk::binding(1)]] RWStructuredBuffer<float> values;
        [numthreads(1, 1, 1)] void main(uint3 n : SV_DispatchThreadID) {{
            float4 p = points[n.x]; values[n.x] = {call};
        }}"""
    return compute(glslang(code + main, "comp", "-D", "-V", "-e", "main"), points)


RUN = {"glsl": run_glsl, "wgsl": run_wgsl, "hlsl": run_hlsl}


def field(flags, dims, origin, step=STEP):
    """The points of a grid, and the command's values there."""
    first = ",".join(map(str, origin[:dims]))
    table = sough(
        f"field {flags} --dims {dims} --size {SIDE} --step {step} --origin {first} -o -"
    )
    values = np.loadtxt(io.StringIO(table), delimiter=",").ravel()
    y, x = np.divmod(np.arange(len(values)), SIDE)
    points = np.stack([x * step, y * step, 0 * x, 0 * x], axis=1) + [*origin, 0]
    return points.astype("f4"), values


class Shaders(unittest.TestCase):
    worst = 0.0

    @classmethod
    def tearDownClass(cls):
        print(f"\nthe largest difference is {cls.worst:.1e}")

    def check(self, language, flags, dims, origin, step=STEP, tile=False):
        with self.subTest(language=language, flags=flags, dims=dims):
            points, expected = field(flags + " --tile" * tile, dims, origin, step)
            size = ",".join(map(str, [SIDE * step, SIDE * step, 0][:dims]))
            words = f"shader {flags} --dims {dims} --language {language}"
            code = sough(words + f" --tile {size}" * tile)
            values = RUN[language](code, f"sough_noise({ARGUMENTS[dims]})", points)
            error = np.abs(values - expected).max()
            Shaders.worst = max(Shaders.worst, error)
            self.assertGreater(expected.std(), 0.02)
            self.assertLess(error, 0.001)

    def test_every_kind_in_every_language_at_the_edge_of_its_range(self):
        for language in RUN:
            for kind in KINDS:
                for dims in (1, 2, 3):
                    origin = OFF_LATTICE + [-999, 990, -995]
                    self.check(
                        language, f"--kind {kind} --seed {2**63 + dims}", dims, origin
                    )

    def test_curves_folds_octaves_and_warp(self):
        shapes = [
            "--curve hold",
            "--curve linear --fractal ridged --octaves 3.4 --lacunarity 1.87 --roughness 2",
            "--curve cubic --fractal billow --octaves 2 --warp 1.5",
        ]
        for number, kind in enumerate(KINDS):
            for turn, shape in enumerate(shapes):
                language, dims = list(RUN)[turn], 1 + (number + turn) % 3
                self.check(language, f"--kind {kind} {shape}", dims, OFF_LATTICE - 140)

    def test_tiles(self):
        for number, kind in enumerate(KINDS):
            for dims in (1, 2, 3):
                flags = f"--kind {kind} --octaves 2 --lacunarity 2.3 --warp 0.4"
                language = list(RUN)[(number + dims) % 3]
                self.check(language, flags, dims, OFF_LATTICE - 50, tile=True)

    def test_white_noise_and_the_patterns(self):
        for language in RUN:
            for dims in (1, 2, 3):
                self.check(language, "--kind white", dims, OFF_LATTICE - 9)
                for pattern in ("hash", "checker", "ign"):
                    self.check(
                        language,
                        f"--kind {pattern}",
                        dims,
                        np.array([-3000, 7, 1]),
                        251,
                    )

    def test_two_fields_with_their_own_names_share_a_shader(self):
        kinds = ("perlin", "worley")
        grids = [field(f"--kind {kind}", 2, OFF_LATTICE) for kind in kinds]
        for language, run in RUN.items():
            code = "".join(
                sough(f"shader --kind {it} --name {it} --language {language}")
                for it in kinds
            )
            values = run(code, "perlin(p.xy) - worley(p.xy)", grids[0][0])
            np.testing.assert_allclose(values, grids[0][1] - grids[1][1], atol=0.001)


if __name__ == "__main__":
    unittest.main()
