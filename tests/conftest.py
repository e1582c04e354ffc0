import importlib.machinery as machinery
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SOURCE = str(Path(__file__).parents[1] / "src")


def pytest_addoption(parser):
    parser.addoption("--pure", action="store_true", help="run the kernels as plain Python")


def prefer_python_source(path):
    if not path.startswith(SOURCE):
        raise ImportError
    return machinery.FileFinder(path, (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES))


def pytest_configure(config):
    pure = config.getoption("--pure")
    if pure:
        sys.path_hooks.insert(0, prefer_python_source)
        sys.path_importer_cache.clear()
    from wenheng.score.kernels.memory import is_compiled

    if is_compiled() == pure:
        raise pytest.UsageError("The kernels are not in the form asked for. Run `make build`.")
    settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=int(os.environ.get("EXAMPLES", 25 if pure else 150)),
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--pure"):
        items[:] = [item for item in items if not item.get_closest_marker("compiled")]


@pytest.fixture(scope="session")
def data():
    """Real system outputs, which are not part of the project. docs/performance.md lists them."""
    if "WENHENG_DATA" not in os.environ:
        pytest.skip("set WENHENG_DATA to a folder of real system outputs")
    return Path(os.environ["WENHENG_DATA"])


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    from click.testing import CliRunner

    from wenheng.cli.main import main

    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False, **options
    )


_RANK = """
import json, os, sys
import torch.distributed as distributed

store, argument = json.loads(sys.argv[1])
rank, size = (int(os.environ[name]) for name in ("RANK", "WORLD_SIZE"))
distributed.init_process_group("gloo", f"file://{store}", rank=rank, world_size=size)
exec(sys.argv[2])
distributed.barrier()
distributed.destroy_process_group()
"""


@pytest.fixture
def ranks(tmp_path):
    """Runs code on a gloo rank for each `argument`, on loopback, and returns what each printed."""
    started = []

    def run(code, arguments):
        for rank, argument in enumerate(arguments):
            settings = {
                **dict.fromkeys(["RANK", "LOCAL_RANK"], str(rank)),
                **dict.fromkeys(["WORLD_SIZE", "LOCAL_WORLD_SIZE"], str(len(arguments))),
                "MASTER_ADDR": "127.0.0.1",
                "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
                "HF_HUB_OFFLINE": "1",
                "OMP_NUM_THREADS": "1",
            }
            given = json.dumps([str(tmp_path / "store"), argument])
            command = [sys.executable, "-c", _RANK, given, code]
            started.append(
                subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | settings)
            )
        printed = [process.communicate(timeout=180)[0] for process in started]
        assert [process.returncode for process in started] == [0] * len(started)
        return printed

    yield run
    for process in started:
        process.kill()
