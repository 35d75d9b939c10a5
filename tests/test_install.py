"""Install the package as users do, away from the checkout, and score with it."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]


def run(*words, check=True, **variables):
    environment = {key: value for key, value in os.environ.items() if key != "MISHEARD_KERNELS"}
    result = subprocess.run(words, capture_output=True, text=True, env=environment | variables)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree, without anything built."""
    folder = tmp_path_factory.mktemp("source") / "misheard"
    shutil.copytree(
        ROOT,
        folder,
        ignore=shutil.ignore_patterns(".*", "build", "*.so", "*.egg-info", "__pycache__"),
    )
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Source"]):
        run(*git, *words)
    return folder


@pytest.fixture(scope="module")
def built(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, repository)
    return folder


def install(folder, *requirement, **variables):
    venv.create(folder, with_pip=True)
    return run(folder / "bin/pip", "install", "--no-cache-dir", *requirement, **variables)


def corpora():
    yield [ROOT / "examples/en/ref.txt", ROOT / "examples/en/hyp.txt"]
    yield [ROOT / "examples/zh/ref.txt", ROOT / "examples/zh/hyp.txt"]
    if data := os.environ.get("MISHEARD_DATA"):
        yield [f"{data}/librispeech/test-clean/{name}.txt" for name in ("ref", "rnnt_baseline")]
        yield [f"{data}/aishell1/test/{name}.txt" for name in ("ref", "conformer")]
        yield [f"{data}/formats/nemo/Conf_test.json"]


@pytest.mark.parametrize("way", ["wheel", "sdist", "git", "sdist without a compiler"])
def test_an_installed_copy_gives_the_same_answers(
    way, repository, built, tmp_path, cli, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    requirement = next(built.glob("*.whl" if way == "wheel" else "*.tar.gz"))
    no_compiler = {"CC": "no-such-compiler"} if "without" in way else {}
    install(tmp_path, f"git+{repository.as_uri()}" if way == "git" else requirement, **no_compiler)
    command = tmp_path / "bin/misheard"
    assert ("pure Python" if no_compiler else "compiled") in run(command, "--version").stdout
    assert list(tmp_path.glob("lib/*/site-packages/misheard/py.typed"))
    run(command, "report", *next(corpora()), "--lang=zh")
    assert "概览" in (tmp_path / "report.html").read_text(encoding="utf-8")
    for files in corpora():
        for words in (["score", *files, "--json"], ["align", *files, "--worst=5", "--width=80"]):
            assert run(command, *words).stdout == cli(*words)[1]


def test_the_wheel_workflows_tests_pass_with_only_what_it_installs(built, tmp_path, monkeypatch):
    workflow = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["cibuildwheel"]
    install(tmp_path / "venv", next(built.glob("*.whl")), *workflow["test-requires"])
    for name in workflow["test-sources"]:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    program, *words = workflow["test-command"].split()
    run(tmp_path / "venv/bin" / program, *words, PYTHONPATH="", MISHEARD_DATA="")


def test_a_failed_compilation_is_fatal_when_kernels_must_be_compiled(built, tmp_path):
    variables = {"CC": "no-such-compiler", "MISHEARD_KERNELS": "compiled"}
    result = install(tmp_path, next(built.glob("*.tar.gz")), check=False, **variables)
    assert result.returncode != 0
    assert "no-such-compiler" in result.stderr


# Each has uv's name for it, `sys_platform`, `platform_machine`, and Darwin's release.
PLATFORMS = [
    ("x86_64-manylinux_2_28", "linux", "x86_64", 0),
    ("aarch64-manylinux_2_28", "linux", "aarch64", 0),
    ("x86_64-pc-windows-msvc", "win32", "AMD64", 0),
    *(("x86_64-apple-darwin", "darwin", "x86_64", darwin) for darwin in (22, 23, 24)),
    *(("aarch64-apple-darwin", "darwin", "arm64", darwin) for darwin in (22, 23, 24)),
]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize(("target", "system", "machine", "darwin"), PLATFORMS)
def test_a_plain_install_resolves_from_wheels(target, system, machine, darwin, python, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    # uv does not know the release of another system, so the markers are evaluated here.
    facts = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    facts["platform_release"] = f"{darwin}.6.0"
    needed = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, project["dependencies"])
        if each.marker is None or each.marker.evaluate(facts)
    ]
    (tmp_path / "needed.txt").write_text("\n".join(needed))
    uv = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:"]
    options = [f"--python-platform={target}", f"--python-version={python}"]
    macos = f"{darwin - 9}.0" if darwin else "13.0"
    resolved = run(*uv, *options, tmp_path / "needed.txt", MACOSX_DEPLOYMENT_TARGET=macos)
    is_old_mac = darwin in (22, 23) and (python == "3.14" or (darwin, machine) == (22, "arm64"))
    assert ("pyicu-wheels" in resolved.stdout) != is_old_mac
