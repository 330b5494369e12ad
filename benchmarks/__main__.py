"""`python -m benchmarks [NAME...]` runs every benchmark, or the named groups and modules."""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import against, scale
from benchmarks.harness import Bench

GROUPS = {
    name: [module.name for module in pkgutil.iter_modules(package.__path__)]
    for name, package in (("against", against), ("scale", scale))
}
KNOWN = [name for group, modules in GROUPS.items() for name in (group, *modules)]

wanted = set(sys.argv[1:] or GROUPS)
if not wanted.issubset(KNOWN):
    sys.exit(f"Name any of: {', '.join(KNOWN)}")
for group, modules in GROUPS.items():
    chosen = [module for module in modules if wanted & {group, module}]
    if chosen and group == "against":
        print("| Plugbay | ms | Peer | ms | Ratio | Target |\n|---|--:|---|--:|--:|---|")
    for module in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            import_module(f"benchmarks.{group}.{module}").run(Bench(Path(scratch)))
