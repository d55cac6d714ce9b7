"""Installing with pip, offline, and never into the environment that runs the tests."""

import subprocess
import sys


def pip_install(*arguments, python=sys.executable):
    quiet = ["--quiet", "--disable-pip-version-check", "--no-cache-dir", "--no-compile"]
    interpreter = [] if python == sys.executable else ["--python", python]
    command = [
        sys.executable,
        "-m",
        "pip",
        *interpreter,
        "install",
        *quiet,
        "--no-index",
        "--no-build-isolation",
    ]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
