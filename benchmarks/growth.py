"""Runs one story of commands at sizes ten times apart, and prints how each step grows."""

import os
import re
import shutil
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import generated
from benchmarks.harness import Bench, Work

LINEAR = 12  # the most that ten times the input may multiply the time by
FLAT = 1.25  # the same for a command about one plugin: 1, and room for noise
PEAK_MB = 200
ROUNDS = int(os.environ.get("ROUNDS", "3"))


class Table:
    def __init__(self) -> None:
        self.seconds: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        self.peak_mb: dict[str, float] = defaultdict(float)
        self.allowed: dict[str, float] = {}

    def row(self, step: str) -> str:
        medians = [statistics.median(times) for times in self.seconds[step].values()]
        growth, allowed, peak = medians[-1] / medians[-2], self.allowed[step], self.peak_mb[step]
        verdict = "met" if growth <= allowed and peak < PEAK_MB else "MISSED"
        times = " | ".join(f"{median * 1000:.0f}" for median in medians)
        return f"| {step} | {times} | {growth:.1f} | {peak:.0f} | {allowed} {verdict} |"


class Story:
    """One size's home and working folder. Each step is a cold process."""

    def __init__(self, bench: Bench, size: int, table: Table) -> None:
        self.size, self.folder, self.home, self._table = size, bench.folder(), bench.home(), table

    def prepare(self, command: str, *more: str | Path) -> str:
        """A step that is not timed."""
        return self.home.run(*command.split(), *more, cwd=self.folder)

    def plugbay(
        self, command: str, *more: str | Path, note: str = "", allowed: float = LINEAR
    ) -> None:
        step = f"`{command}`, {note}" if note else f"`{command}`"
        self._time(step, allowed, lambda: self.prepare(f"plugbay {command}", *more))

    def python(self, expression: str, allowed: float = LINEAR) -> None:
        """A program that imports the API and evaluates one expression."""
        program = f"from plugbay import {expression.partition('(')[0]}; {expression}"
        self._time(f"`{expression}`", allowed, lambda: self.prepare("python -c", program))

    def hook_test(self, plugin: str, allowed: float = LINEAR) -> None:
        """Run a plugin's first hook."""
        generated.fixture(self.folder / "call.json")
        shown = self.prepare("plugbay plugins inspect", plugin)
        hook = re.findall(r"hook-[0-9a-f]{16}", shown)[0]
        self.plugbay(
            "plugins hook test", f"{plugin}:{hook}", "--fixture=call.json", allowed=allowed
        )

    def delete(self) -> None:
        shutil.rmtree(self.folder)
        shutil.rmtree(self.home.path)

    def _time(self, step: str, allowed: float, run: Callable[[], object]) -> None:
        table = self._table
        table.seconds[step][self.size].append(Work(step, run).seconds())
        table.peak_mb[step] = max(table.peak_mb[step], self.home.peak_bytes / 1e6)
        table.allowed[step] = allowed


def grow(bench: Bench, unit: str, sizes: Sequence[int], tell: Callable[[Story], None]) -> None:
    table = Table()
    for _ in range(ROUNDS):
        for size in sizes:
            story = Story(bench, size, table)
            tell(story)
            story.delete()
    columns = " | ".join(f"{size:,}" for size in sizes)
    print(f"\n| ms, by {unit} | {columns} | Growth | Peak MB | Target |")
    print(f"|---|{'--:|' * (len(sizes) + 2)}---|")
    print(*map(table.row, table.seconds), sep="\n", flush=True)
