"""Report what dead runs left behind, and release their claims when asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from plugbay.application.ports.audits import Backlog, Machine, Receipts
from plugbay.application.store.collect import Garbage
from plugbay.domain.audits.backlog import StaleClaims, released, stale_claims
from plugbay.domain.audits.hygiene import Stray, Sweep, Thresholds, strays, sweep
from plugbay.domain.errors import PlugbayError


@dataclass(frozen=True, slots=True)
class HygieneReport:
    thresholds: Thresholds
    reaped: bool
    strays: tuple[Stray, ...]
    receipts: Receipts
    worktrees: Sweep
    stale: StaleClaims
    backlog: str | None  # its text afterwards
    garbage: Sequence[Garbage]  # what `plugins gc` would delete
    store_problem: str | None


@dataclass(frozen=True, slots=True)
class Hygiene:
    machine: Machine
    backlog: Backlog
    garbage: Callable[[], Sequence[Garbage]]

    def __call__(self, thresholds: Thresholds, now: datetime, *, reap: bool) -> HygieneReport:
        text = self.backlog.read()
        stale = stale_claims(text or "", now, thresholds.claim_age)
        if reap and text and stale.claims:
            before, text = text, released(text, stale.claims)
            self.backlog.replace(before, text)
        try:
            garbage, store_problem = self.garbage(), None
        except PlugbayError as error:
            garbage, store_problem = (), error.message
        return HygieneReport(
            thresholds=thresholds,
            reaped=reap,
            strays=strays(self.machine.processes(), now, thresholds.process_age),
            receipts=self.machine.receipts(),
            worktrees=sweep(self.machine.worktrees(), thresholds.worktrees),
            stale=stale,
            backlog=text,
            garbage=garbage,
            store_problem=store_problem,
        )
