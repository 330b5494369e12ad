import pytest

from plugbay.adapters.formats.readers.front_matter import split

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
CASES = {
    "plain": ("name: a\nn: 1\nok: true\n", "strict", {"name": "a", "n": 1, "ok": True}),
    "empty": ("", "strict", {}),
    "words and dates stay text": (
        "a: no\nb: 2026-01-01\n",
        "strict",
        {"a": "no", "b": "2026-01-01"},
    ),
    "an alias": ("a: &x [1]\nb: *x\n", "strict", {"a": [1], "b": [1]}),
    "a colon in a value": ("a: b: c\nd: [e]\n", "loose", {"a": "b: c", "d": ["e"]}),
    "a colon in a nested value": ("a:\n  b: c: d\n  e: 1\n", "loose", {"a": {"b": "c: d", "e": 1}}),
    "two bracket groups": ("hint: [a] [b]\n", "loose", {"hint": "[a] [b]"}),
    "a leading star": ("a: *bold* text\n", "loose", {"a": "*bold* text"}),
    "a list": ("- a\n", "broken", {}),
    "no keys": ("a: 1\n]\n", "broken", {}),
    "deep nesting": ("a: " + "[" * 100 + "]" * 100 + "\n", "broken", {}),
    "alias expansion": (LAUGHS, "broken", {}),
    "a huge number": (f"a: {'9' * 5000}\n", "strict", {"a": "9" * 5000}),
}


@pytest.mark.parametrize(("block", "state", "metadata"), CASES.values(), ids=list(CASES))
def test_split(block, state, metadata):
    text = f"---\n{block}---\nbody"
    found = split(text, lambda values: None)
    assert (found.state, found.metadata, text[found.body_start :]) == (state, metadata, "body")


@pytest.mark.parametrize(("text", "state"), [("# Hi\n---\n", "absent"), ("---\na: 1", "unclosed")])
def test_fences(text, state):
    assert split(text, lambda values: None).state == state
