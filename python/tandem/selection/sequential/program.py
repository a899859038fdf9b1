"""Talks to `tandem search`, whose other end is cmd/tandem/search.go."""

import contextlib
import json
import subprocess
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from tandem import binary
from tandem.selection.program import InputError, TandemError

_EXIT_USAGE = 2


class Conversation:
    """Lines of JSON come from the program, and requests and scores go to it."""

    def __init__(self, to: IO[bytes], answers: IO[bytes]) -> None:
        self._to = to
        self._answers = answers

    def send(self, parts: Iterable[bytes]) -> None:
        with contextlib.suppress(BrokenPipeError):  # its exit status then says why
            self._to.writelines(parts)
            self._to.flush()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self._answers)


@contextlib.contextmanager
def start(*args: str) -> Iterator[Conversation]:
    """Runs the program. It has a session of its own, so that Ctrl-C reaches Python alone."""
    try:
        command = [binary.find(), "search", *args]
    except FileNotFoundError as missing:
        raise TandemError(str(missing)) from None
    with TemporaryFile() as errors:
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True)
        assert process.stdin is not None and process.stdout is not None
        try:
            yield Conversation(process.stdin, process.stdout)
        except BaseException:
            process.kill()
            raise
        finally:
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()
            process.stdout.close()
            process.wait()
        if process.returncode != 0:
            errors.seek(0)
            message = errors.read().decode(errors="replace").strip()
            kind = InputError if process.returncode == _EXIT_USAGE else TandemError
            raise kind(message or f"tandem ended with the status {process.returncode}")
