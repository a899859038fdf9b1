import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging import tags
from packaging.utils import parse_wheel_filename

from tandem import binary

PROJECT = Path(__file__).parents[1]
STAND_IN = b"\x7fnot a real program"
# What installers call machines that the wheel is for. For macOS they list every older version too.
MACHINES = {
    "linux/amd64": [["manylinux_2_17_x86_64"], ["musllinux_1_2_x86_64", "musllinux_1_1_x86_64"]],
    "linux/arm64": [["manylinux_2_17_aarch64"], ["musllinux_1_2_aarch64", "musllinux_1_1_aarch64"]],
    "darwin/amd64": [list(tags.mac_platforms((12, 0), "x86_64"))],
    "darwin/arm64": [list(tags.mac_platforms((12, 0), "arm64")), list(tags.mac_platforms((26, 1), "arm64"))],
    "windows/amd64": [["win_amd64"]],
    "windows/arm64": [["win_arm64"]],
}


@pytest.fixture
def build(monkeypatch, tmp_path):
    """Builds a platform's wheel as a release does, around a stand-in for the program."""

    def wheel_for(platform):
        for name in ("tandem", "tandem.exe"):
            (tmp_path / name).write_bytes(STAND_IN)
            (tmp_path / name).chmod(0o755)
        (tmp_path / "NOTICES.txt").write_text("terms")
        monkeypatch.setenv("WHEEL_PROGRAM_DIR", str(tmp_path))
        monkeypatch.setenv("WHEEL_PLATFORM", platform)
        return build_wheel(PROJECT, tmp_path)

    return wheel_for


def build_wheel(project, folder):
    return Path(next(WheelBuilder(str(project)).build(directory=str(folder / "dist"), versions=["standard"])))


def test_every_platform_of_a_release_is_checked():
    released = re.search(r"^PLATFORMS \?= (.*)", (PROJECT.parent / "Makefile").read_text(), re.MULTILINE)[1]
    assert set(released.split()) == MACHINES.keys()


@pytest.mark.parametrize("platform", MACHINES)
def test_a_wheel_suits_its_platform_alone_and_holds_the_program(build, platform):
    wheel = build(platform)
    _, version, _, offered = parse_wheel_filename(wheel.name)
    for other, machines in MACHINES.items():
        for machine in machines:
            assert offered.isdisjoint(tags.compatible_tags((3, 12), platforms=machine)) == (other != platform)

    with zipfile.ZipFile(wheel) as archive:
        program = f"tandem_fs-{version}.data/scripts/tandem" + (".exe" if platform.startswith("windows") else "")
        assert [name for name in archive.namelist() if ".data/" in name] == [program]
        assert archive.read(program) == STAND_IN
        assert archive.getinfo(program).external_attr >> 16 & 0o777 == 0o755
        assert {"tandem/__init__.py", "tandem/py.typed", "tandem/NOTICES.txt"} <= set(archive.namelist())
        assert not [name for name in archive.namelist() if "__pycache__" in name or name.startswith("tests")]
        declared = archive.read(f"tandem_fs-{version}.dist-info/WHEEL").decode()
    assert set(re.findall(r"^Tag: (.*)$", declared, re.MULTILINE)) == {str(tag) for tag in offered}


def test_a_build_that_cannot_work_says_why(build, monkeypatch, tmp_path):
    shutil.copytree(PROJECT, tmp_path / "alone")
    with pytest.raises(SystemExit, match="not a checkout"):
        build_wheel(tmp_path / "alone", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "absent"))
    with pytest.raises(SystemExit, match="needs Go"):
        build_wheel(PROJECT, tmp_path)
    with pytest.raises(SystemExit, match="must be one of linux/amd64"):
        build("plan9/386")


@pytest.mark.parametrize("option", ["--prefix", "--target"])
def test_the_installed_program_comes_before_one_on_the_path(build, tmp_path, option):
    wheel, home = build("linux/arm64" if os.uname().machine == "aarch64" else "linux/amd64"), tmp_path / "home"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-compile", "-I"]
    subprocess.run([*pip, option, home, wheel], check=True)
    module = next(home.glob("**/tandem/binary.py"))
    script = f"import runpy; print(runpy.run_path({str(module)!r})['find']())"
    environment = {"PATH": str(tmp_path), "PYTHONPATH": str(module.parents[1])}
    found = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert found.strip() == str(home / "bin" / "tandem")


def test_the_variable_overrides_every_other_place(monkeypatch):
    monkeypatch.setenv("TANDEM", sys.executable)
    assert binary.find() == sys.executable
    monkeypatch.setenv("TANDEM", "absent/tandem")
    with pytest.raises(FileNotFoundError, match="no program absent/tandem"):
        binary.find()
