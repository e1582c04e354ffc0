import importlib.machinery as machinery
import os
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
