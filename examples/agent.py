"""Plugin support for an agent. Usage: python agent.py "/undo HEAD" "git push --force origin"."""

import sys

import plugbay

typed, shell_command = sys.argv[1:]
session = plugbay.Store().session()

print("system prompt:", session.catalog(), sep="\n")
print("user message:", session.expand(typed) if typed.startswith("/") else typed)
for server in session.servers():
    print("MCP server to start:", server.name, server.target)

call = {"tool_name": "Bash", "tool_input": {"command": shell_command}}
outcome = session.dispatch("PreToolUse", call)
decision = outcome.decision
print(f"refused: {decision.block_reason}" if decision.should_block else "allowed")
for problem in (*session.problems, *outcome.problems):
    print("warning:", problem, file=sys.stderr)
