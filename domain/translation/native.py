"""The variables that Muse gives a native command, for hosts that do not."""

from plugbay.domain.translation.targets import Context
from plugbay.domain.translation.words import DATA, ROOT, Word


def environment(context: Context) -> dict[str, Word]:
    data: Word = (context.site.own_data,) if context.site else (DATA,)
    return {
        "MUSE_PLUGIN_ID": (context.plugin,),
        **dict.fromkeys(("MUSE_PLUGIN_ROOT", "PLUGIN_ROOT"), (ROOT,)),
        **dict.fromkeys(("MUSE_PLUGIN_DATA_DIR", "PLUGIN_DATA", DATA.name), data),
    }
