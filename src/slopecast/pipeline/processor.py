"""Environment variables that make the numerical libraries round alike on different processors.

Each library picks its kernels for the processor when it is loaded, and kernels of different widths
add in different orders. So the variables must be set before a process imports any of them.
"""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

import numpy as np

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
"""Sums over threads round differently from run to run."""
AVX2 = {"AVX2", "X86_V3"}
"""NumPy's name for AVX2 before its version 2.4, and from then on."""
BELOW_AVX2 = {"SSE", "SSE2", "SSE3", "SSSE3", "SSE41", "SSE42", "POPCNT", "X86_V2", "AVX", "F16C"}
UP_TO_AVX2 = BELOW_AVX2 | AVX2 | {"FMA3"}
WITHOUT_YNNPACK = {"2.22": "--xla_cpu_experimental_ynn_fusion_type="}
"""XLA hands products and sums to YNNPACK, a library that picks its own kernels. The flag that
keeps them from it goes by TensorFlow's version, because XLA aborts on a flag it does not know."""


def instruction_sets() -> list[str]:
    """The vector instructions that NumPy can use on this processor, by its names for them."""
    extensions = np.show_config("dicts").get("SIMD Extensions", {})
    return [*extensions.get("baseline", []), *extensions.get("found", [])]


def same_rounding(offered: Sequence[str], environment: Mapping[str, str]) -> dict[str, str]:
    """The variables to add to `environment`: one thread, and AVX2 where that is `offered`.

    Kernels that the environment chooses already are left as it chooses them.
    """
    if not AVX2.intersection(offered):
        return ONE_THREAD
    kernels = {"OPENBLAS_CORETYPE": "Haswell", "ONEDNN_MAX_CPU_ISA": "AVX2"}
    wider = [name for name in offered if name not in UP_TO_AVX2]
    if wider and "NPY_ENABLE_CPU_FEATURES" not in environment:  # NumPy refuses the two together
        kernels["NPY_DISABLE_CPU_FEATURES"] = " ".join(wider)
    unchosen = {name: value for name, value in kernels.items() if name not in environment}
    release = ".".join(version("tensorflow").split(".")[:2])
    flags = ["--xla_cpu_max_isa=AVX2", WITHOUT_YNNPACK.get(release), environment.get("XLA_FLAGS")]
    return ONE_THREAD | unchosen | {"XLA_FLAGS": " ".join(filter(None, flags))}  # the last wins
