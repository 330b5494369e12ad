"""Claude Code and Codex: their files, their programs, and the files that we write for them."""
