import argparse
from pathlib import Path

from benchmarks import cost
from benchmarks.cost import scale, soak, startup

parser = argparse.ArgumentParser(prog="python -m benchmarks.cost", description=cost.__doc__)
commands = parser.add_subparsers(required=True)
for module in (startup, scale, soak):
    command = commands.add_parser(module.__name__.rpartition(".")[2], help=module.__doc__)
    command.add_argument("project", type=lambda name: Path(name).resolve())
    module.add_options(command)
    command.set_defaults(run=module.run)
args = parser.parse_args()
args.run(args)
