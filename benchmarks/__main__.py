"""`python -m benchmarks [NAME...]` runs the modules in benchmarks/against/, or those named."""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import against
from benchmarks.harness import Bench

names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules(against.__path__)]
print("| Plugbay | ms | Peer | ms | Ratio | Target |\n|---|--:|---|--:|--:|---|")
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(Path(scratch))
    for name in names:
        import_module(f"{against.__name__}.{name}").run(bench)
