"""Puts the tandem program into the wheel, where installers copy it beside the environment's other commands.

It is built with Go from the checkout around this folder. A release instead names a folder with the program and its
NOTICES.txt in WHEEL_PROGRAM_DIR, and their platform, such as linux/amd64, in WHEEL_PLATFORM.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

# The Linux program is static, so it suits either C library. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if given := os.environ.get("WHEEL_PROGRAM_DIR"):
            folder, platform = Path(given).absolute(), os.environ.get("WHEEL_PLATFORM", "")
            if platform not in PLATFORM_TAGS:
                raise SystemExit(f"WHEEL_PLATFORM is {platform!r}, and must be one of {', '.join(PLATFORM_TAGS)}")
            program = folder / ("tandem.exe" if platform.startswith("windows/") else "tandem")
            tag = PLATFORM_TAGS[platform]
            build_data["force_include"][str(folder / "NOTICES.txt")] = "tandem/NOTICES.txt"
        else:
            self._scratch = tempfile.TemporaryDirectory()  # removed when the build ends
            program = _compile(Path(self.root).parent, Path(self._scratch.name))
            tag = next(iter(platform_tags()))
        build_data["shared_scripts"][str(program)] = program.name
        build_data["tag"] = f"py3-none-{tag}"
        build_data["pure_python"] = False


def _compile(checkout: Path, folder: Path) -> Path:
    if not (checkout / "go.mod").exists():
        raise SystemExit(f"{checkout} is not a checkout of Tandem: install from a whole checkout, a git URL or a wheel")
    go = shutil.which("go")
    if go is None:
        raise SystemExit("Building Tandem needs Go (https://go.dev/dl) on PATH. A release's wheel needs none.")
    program = folder / ("tandem.exe" if os.name == "nt" else "tandem")
    for_this_machine = os.environ | {"CGO_ENABLED": "0", "GOOS": "", "GOARCH": ""}
    command = [go, "build", "-trimpath", "-ldflags=-s -w", "-o", str(program), "./cmd/tandem"]
    subprocess.run(command, cwd=checkout, env=for_this_machine, check=True)
    return program
