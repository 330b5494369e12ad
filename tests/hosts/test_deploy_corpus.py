"""A sample of the public plugins. `python -m benchmarks.deploy_sweep` takes them all."""

from tests.support.sweep import deploy_all, expected, listed_by_codex, valid_for_claude


def test_codex_gets_every_skill_command_and_agent(plugbay, codex, shared, corpus):
    rows = dict(list(valid_for_claude(shared).items())[::9])
    loaded = deploy_all(plugbay, codex, [corpus / path for path in rows])
    assert listed_by_codex(codex, loaded) == expected(rows.values())
