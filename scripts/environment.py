"""Make the project's own environment if need be, then run a module in it.

    python scripts/environment.py EXTRAS MODULE [ARGUMENT...]

It needs only the standard library, and installs again only when the requirements have changed.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = "constraints.txt"
OPTIONAL = "meaning"
"""This extra is left out where its packages have no wheels, as on an Intel Mac or with musl."""
NEVER_BUILT = "ml-dtypes,numpy,onnx,onnxruntime,protobuf,safetensors"


def install(extras):
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / CONSTRAINTS).read_bytes() + bytes(ROOT)
    wanted = hashlib.sha256(requirements).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extras.replace(',', '-')}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing seekread into .venv; this happens once.", file=sys.stderr)
    if (
        not PYTHON.exists()
        or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode
    ):
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    needed = ",".join(extra for extra in extras.split(",") if extra != OPTIONAL)
    if needed == extras or not pip_installs(extras, subprocess.DEVNULL):
        if not pip_installs(needed, sys.stderr):
            sys.exit("The installation failed; pip's messages are above.")
        if needed != extras:
            print("The local models cannot run here, so passages are ranked by their words.", file=sys.stderr)
    stamp.write_text(wanted)


def pip_installs(extras, messages):
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command = [*pip, "--only-binary", NEVER_BUILT, "--constraint", CONSTRAINTS]
    command += ["--editable", f".[{extras}]" if extras else "."]
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=messages, stderr=messages)
    return done.returncode == 0


def main(extras, module, *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may run this file)
        sys.exit("seekread needs Python 3.11 or later. Set PYTHON to one, such as PYTHON=python3.12.")
    install(extras)
    # -P keeps the current folder's own files from standing in for a module.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name == "nt":
        sys.exit(subprocess.run(command).returncode)
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(*sys.argv[1:])
