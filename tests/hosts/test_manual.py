from tests.support.manual import blocks, run_shell


def test_the_authors_quickstart(plugbay, claude, codex, model):
    assert "status=completed" in run_shell(plugbay, blocks("docs/authoring.md", "sh"))
    for host in (claude, codex):
        model.requests.clear()
        host.turn()
        assert model.saw("explainer:explain-change")
        assert model.saw("Name the files that matter.")
