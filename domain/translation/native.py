"""What Muse does when it starts a native command, for hosts that do not."""

from collections.abc import Sequence

from plugbay.domain.files import contained, path_arguments
from plugbay.domain.translation.targets import Context
from plugbay.domain.translation.words import DATA, ROOT, Word


def argv(written: Sequence[str]) -> list[Word]:
    """Only the first path is pointed at the package. Everything else is text."""
    first = next(iter(path_arguments(written)), None)
    return [
        (ROOT, f"/{contained(word)}") if position == first else (word,)
        for position, word in enumerate(written)
    ]


def environment(context: Context) -> dict[str, Word]:
    data: Word = (context.site.own_data,) if context.site else (DATA,)
    return {
        "MUSE_PLUGIN_ID": (context.plugin,),
        **dict.fromkeys(("MUSE_PLUGIN_ROOT", "PLUGIN_ROOT"), (ROOT,)),
        **dict.fromkeys(("MUSE_PLUGIN_DATA_DIR", "PLUGIN_DATA", DATA.name), data),
    }
