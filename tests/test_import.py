import subprocess
import sys


def test_networks_use_tensorflow_whatever_keras_is_told(monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    program = "from slopecast.neural import keras; print(keras.backend.backend())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "tensorflow\n"


def test_the_public_names_load_no_heavy_library():
    program = (
        "import sys; from slopecast import *;"
        "print({'tensorflow', 'pyswarms', 'matplotlib', 'dvc', 'torch', 'scipy.signal'}"
        " & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
