"""A translation, as the bytes of its files. Libraries do the quoting, so text stays text."""

from plugbay.adapters.formats.writers.package import contents_of, generated_files, write_package
from plugbay.adapters.formats.writers.text import json_bytes, markdown_bytes, toml_bytes

__all__ = [
    "contents_of",
    "generated_files",
    "json_bytes",
    "markdown_bytes",
    "toml_bytes",
    "write_package",
]
