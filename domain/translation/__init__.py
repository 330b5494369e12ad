"""Makes a package of any format into one that Claude Code or Codex loads whole.

`selection.select` says what is to be carried and what must be approved. `translation.translate`
builds the host's package from the approved parts, and `guard` checks what was built.
"""
