"""Runs one target under atheris: `python -m tests.fuzz TARGET [libFuzzer's options and files]`."""

import sys
from random import Random

import atheris

with atheris.instrument_imports(include=["plugbay"]):
    from tests.fuzz.sandbox import sandbox
    from tests.fuzz.targets import TARGETS


class Steered(Random):
    """Takes each choice from the fuzzer's bytes, and zero once they are used up."""

    def __init__(self, data):
        self._data = atheris.FuzzedDataProvider(data)

    def getrandbits(self, bits):
        return self._data.ConsumeIntInRange(0, 2**bits - 1)


def fuzz(target, options):
    def try_one(data):
        with sandbox() as box:
            target(Steered(data), box)

    atheris.Setup([sys.argv[0], "-max_len=256", "-len_control=0", *options], try_one)
    with atheris.instrument_imports(include=["plugbay"]):  # commands and hosts load on first use
        atheris.Fuzz()


if len(sys.argv) > 1:
    fuzz(TARGETS[sys.argv[1]], sys.argv[2:])
else:
    sys.stdout.write(f"{' '.join(TARGETS)}\n")
