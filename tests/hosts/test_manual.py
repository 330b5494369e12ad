from tests.support.manual import blocks, run_shell
from tests.support.project import PROJECT, copy_of


def test_the_authors_quickstart(plugbay, claude, codex, model):
    assert "status=completed" in run_shell(plugbay, blocks("docs/authoring.md", "sh"))
    for host in (claude, codex):
        model.requests.clear()
        host.turn()
        assert model.saw("explainer:explain-change")
        assert model.saw("Name the files that matter.")


def test_the_readmes_tour(plugbay, claude, codex):
    copy_of(PROJECT / "examples", plugbay.cwd / "examples")
    run_shell(plugbay, blocks("README.md", "sh"))
    assert "careful-git:safe-history" in claude.init()["skills"]
    assert "careful-git:undo" in [skill["name"] for skill in codex.skills()["skills"]]
