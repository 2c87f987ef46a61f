"""Installs Limner into the checkout's .venv, from wheels alone, on Linux, macOS or Windows.

The VS Code extension runs this too. It is written so that any Python can read it, and say that it is too old.
"""

import sys

if sys.version_info < (3, 11):
    sys.exit(
        "Limner needs Python 3.11 or later, and %s is %d.%d. Install a newer one from python.org, and use that."
        % (sys.executable, sys.version_info[0], sys.version_info[1])
    )

import argparse
import importlib.util
import os
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
DEMO = ["generate", "list the lines in a file", "--signature", "List<String> run(Path file)"]
# Written last, so an environment that has it is whole. The Makefile and the extension look for it.
MARK = ".installed"


def program(environment, name):
    return environment / "Scripts" / (name + ".exe") if os.name == "nt" else environment / "bin" / name


def succeeds(*command):
    try:
        return subprocess.call([str(part) for part in command]) == 0
    except OSError:
        return False


def check_python():
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("This Python cannot make environments. On Debian and Ubuntu, install the package python3-venv.")
    if sys.maxsize < 2**32:
        sys.exit("Limner needs a 64-bit Python, and %s is a 32-bit one." % sys.executable)


def is_usable(environment):
    probe = "import sys, importlib.util as u; sys.exit(sys.version_info < (3, 11) or not u.find_spec('pip'))"
    return succeeds(program(environment, "python"), "-c", probe)


def is_current(environment):
    mark = environment / MARK
    return mark.exists() and mark.stat().st_mtime >= (CHECKOUT / "pyproject.toml").stat().st_mtime


def install(environment, wheel):
    """A failure or an interruption leaves a working environment as it was, and no other behind."""
    was_usable = is_usable(environment)
    if was_usable and not wheel and is_current(environment):
        return
    if not was_usable and any(environment.glob("*")) and not (environment / "pyvenv.cfg").exists():
        sys.exit("%s holds files and is no Python environment. Move it, or name another with --into." % environment)
    pip = [program(environment, "python"), "-m", "pip", "install", "--disable-pip-version-check", "--only-binary=:all:"]
    source = [wheel] if wheel else ["--quiet", "--editable", CHECKOUT]
    print("Installing Limner into %s. This downloads under 100 MB." % environment)
    sys.stdout.flush()
    try:
        if not was_usable:
            check_python()
            if not succeeds(sys.executable, "-m", "venv", "--clear", environment):
                sys.exit("Cannot make a Python environment in %s." % environment)
        if not succeeds(*(pip + source)):
            sys.exit("pip could not install Limner. Check the network. A brand-new Python may have no wheels yet.")
        (environment / MARK).touch()
    except BaseException:
        if not was_usable:
            shutil.rmtree(environment, ignore_errors=True)
        raise


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--demo", action="store_true", help="then turn a hint into code")
    parser.add_argument("--into", type=Path, default=CHECKOUT / ".venv", metavar="FOLDER", help="instead of .venv")
    parser.add_argument("--wheel", type=Path, help="install this instead of the checkout")
    parser.add_argument("--check", action="store_true", help="only say whether this Python will do")
    args = parser.parse_args()
    if args.check:
        return check_python()
    environment = args.into.absolute()
    install(environment, args.wheel)
    limner = program(environment, "limner")
    if args.demo:
        return 0 if succeeds(limner, *DEMO) else 1
    print("Limner is installed as %s" % limner)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
