"""The kernels that a stage's libraries run, whatever the processor offers."""

import json
import subprocess
import sys

import nbformat
import pytest

from slopecast.pipeline.processor import AVX2, ONE_THREAD, instruction_sets, same_rounding
from slopecast.study.init import init

SAPPHIRE_RAPIDS = ["X86_V2", "X86_V3", "X86_V4", "AVX512_ICL", "AVX512_SPR"]
SKYLAKE_IN_NUMPY_2_2 = ["SSE", "SSE2", "SSE42", "AVX", "FMA3", "AVX2", "AVX512F", "AVX512_SKX"]
PROBE = """
import json, os, pathlib
import joblib

def kernels():
    import scipy.linalg, threadpoolctl
    blas = [x for x in threadpoolctl.threadpool_info() if x["internal_api"] == "openblas"]
    return {
        "process": os.getpid(),
        "openblas": sorted({(x["architecture"], x["num_threads"]) for x in blas}),
        "onednn": os.environ["ONEDNN_MAX_CPU_ISA"],
        "xla": os.environ["XLA_FLAGS"],
    }

from slopecast.neural import tf
tf.random.set_seed(0)
matrix = tf.ones((256, 256), "float64")
product = tf.function(lambda x: tf.reduce_sum(x @ x, 0), jit_compile=True)
seen = {
    "kernel": kernels(),
    "worker": joblib.Parallel(2)([joblib.delayed(kernels)()])[0],
    "program": product.experimental_get_compiler_ir(matrix)("optimized_hlo"),
}
pathlib.Path("seen.json").write_text(json.dumps(seen))
"""


@pytest.mark.parametrize(
    ("offered", "disabled"),
    [
        (SAPPHIRE_RAPIDS, "X86_V4 AVX512_ICL AVX512_SPR"),
        (SKYLAKE_IN_NUMPY_2_2, "AVX512F AVX512_SKX"),
    ],
)
def test_a_wider_processor_is_held_to_what_an_avx2_one_runs(offered, disabled):
    variables = same_rounding(offered, {})
    assert variables.pop("NPY_DISABLE_CPU_FEATURES") == disabled
    assert variables == same_rounding(["X86_V2", "X86_V3"], {})


@pytest.mark.parametrize("offered", [[], ["X86_V2"], ["SSE42", "AVX"], ["NEON", "ASIMD", "SVE"]])
def test_other_processors_choose_their_own_kernels(offered):
    assert same_rounding(offered, {}) == ONE_THREAD


def test_a_users_choice_of_kernels_wins():
    own = {
        "OPENBLAS_CORETYPE": "SkylakeX",
        "NPY_ENABLE_CPU_FEATURES": "X86_V3 X86_V4",
        "XLA_FLAGS": "--xla_cpu_max_isa=AVX512",
    }
    variables = same_rounding(SAPPHIRE_RAPIDS, own)
    assert not {"OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES"} & set(variables)
    assert variables["XLA_FLAGS"].endswith(" --xla_cpu_max_isa=AVX512")


@pytest.mark.skipif(not AVX2.intersection(instruction_sets()), reason="this processor lacks AVX2")
def test_a_stage_and_its_workers_run_the_avx2_kernels(tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    study = init(tmp_path)
    path = study / "notebooks/12_summary.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells = [nbformat.v4.new_code_cell(PROBE)]
    nbformat.write(notebook, path)
    subprocess.run([sys.executable, "-m", "slopecast", "stage", "summary"], cwd=study, check=True)

    seen = json.loads((study / "seen.json").read_text())
    assert seen["kernel"].pop("process") != seen["worker"].pop("process")
    assert seen["kernel"] == seen["worker"]
    if sys.platform == "linux":  # on macOS, NumPy may use Accelerate
        assert seen["worker"]["openblas"] == [["Haswell", 1]]
    assert seen["worker"]["onednn"] == "AVX2"
    assert "--xla_cpu_max_isa=AVX2" in seen["worker"]["xla"]
    assert "ynn" not in seen["program"], "add this TensorFlow's flag to WITHOUT_YNNPACK"
