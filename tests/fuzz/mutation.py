"""Spoils well-formed files a little, so that most of them still get past their parser."""

import json
import os
import shutil
from contextlib import suppress
from copy import deepcopy

import yaml

# fmt: off
TEXTS = [
    "", " ", "a b", "é", "É", "e\u0301", "😀", "İ", "ß", "٣", "²", "a" * 70, "é" * 200, "x" * 300,
    "\0", "\t", "\n", "\r", "\r\n", "\x0b", "\x7f", "\x85", "\xa0", "\u2028", "\ufeff", "\uffff",
    "\x1b[2J", "\x1b]0;title\x07", "\x9b2J", "\u202e", "\u200b", "\ud800", "\udcff",
    "'", '"', "\\", "`", "$", "$(echo no)", "`echo no`", ";", "#", "*", "~", "%s", "{0}", "=", ",",
    "${", "}", "${HOME}", "${X:-y}", "${X:-'\"}", "$ARGUMENTS", "$1", "!`echo no`", "```!\necho no",
    "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT}/", "${PLUGIN_DATA}", "${user_config.key}",
    ".", "..", "../", "../../out", "./", "/", "//", "/absent", "C:\\", "-", "--help", ":", "@",
    "skills", "skills/greet", "SKILL.md", "commands", "hooks", "hooks/hooks.json", "bin", ".git",
    "agents", "plugin.json", ".mcp.json", ".claude-plugin", ".codex-plugin", "package-lock.json",
    "---", "\n---\n", "...", ": ", "- ", "&a ", "*a", "!!binary ", "<<", "? ", "|", ">", "[", "]",
    "(", ")", "(a+)+$", "(?i)", "(?<n>", "\\p{L}", "a{99999999999}", "mcp__api__", "Bash(git *)",
    "true", "null", "no", "1e3", "0o7", "1_000", "2026-01-01", "9" * 30, "http://[", "https://",
    "::error::", "##[error]", "[red]", "[/]", "<b>", "stdio", "http", "sse", "prompt", "mcp_tool",
]
VALUES = [
    None, True, False, 0, -1, 1, 0.5, 1e308, 2**31, 2**63, 2**64, 10**400, [], {}, [[]], [{}], [""],
    [None], {"": ""}, json.loads("[" * 30 + "]" * 30), json.loads("[" * 190 + "]" * 190),
]
BYTES = [
    b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b"\t", b" ", b'"', b",", b":", b"#", b"---\n",
    b"\\ud800", b"\\U0011FFFF", b"NaN", b"1e999", b"9" * 5000, b"[" * 5000, b'{"a":' * 5000,
    b"&a ", b"*a", b"? [a]: b\n", b"<<: {}\n", b"\n=======\n",
]
# fmt: on


def text(random):
    return "".join(random.choice(TEXTS) for _ in range(1 + random.randrange(4)))


def value(random):
    return deepcopy(random.choice(VALUES)) if random.randrange(2) else text(random)


def spoiled(random, files):
    """`files` maps paths to data, which the path's suffix says how to spell. Gives their bytes."""
    files = deepcopy(files)
    for _ in range(1 + random.randrange(4)):
        if slots := [slot for content in files.values() for slot in _slots(content)]:
            _spoil_slot(random, *random.choice(slots), slots)
    encoded = {path: _spelled(path, content) for path, content in files.items()}
    if random.randrange(4) == 3:
        path = random.choice(list(encoded))
        encoded[path] = _spoiled_bytes(random, encoded[path])
    return encoded


def spoil_tree(random, root):
    """Give an entry another name, a twin, or another kind."""
    path = random.choice(sorted(root.rglob("*")))
    how = random.randrange(7)
    with suppress(OSError, ValueError):  # a name that the file system does not take
        name = text(random).replace("/", "")
        if how == 0:
            path.rename(path.with_name(name + path.suffix))
        elif how in (1, 2):
            twin = path.with_name(path.name.swapcase() if how == 1 else name + path.name)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, twin)
        else:
            path.rename(moved := root / "moved")
            if how == 3:
                os.mkfifo(path)
            elif how == 4:
                path.touch() if moved.is_dir() else path.mkdir()
            else:
                inside = os.path.relpath(moved, path.parent)
                path.symlink_to(random.choice([inside, inside, path.name, ".", "..", "absent"]))


def _slots(data, depth=0):
    """Each container in the data, once with each of its keys."""
    if isinstance(data, dict | list) and depth < 12:
        for key in list(data) if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from _slots(data[key], depth + 1)


def _spoil_slot(random, holder, key, slots):
    old = holder[key]
    other_holder, other_key = random.choice(slots)
    other = deepcopy(other_holder[other_key])
    match random.randrange(9):
        case 0 | 1 | 2 if isinstance(old, str):
            cut = random.choice([0, len(old), random.randrange(len(old) + 1)])
            holder[key] = old[:cut] + text(random) + old[cut:]
        case 3:
            del holder[key]
        case 4:
            holder[key] = other
        case 5 if isinstance(holder, dict):
            holder[key + text(random)] = holder.pop(key) if random.randrange(2) else deepcopy(old)
        case 6 if isinstance(holder, dict):
            holder[str(other_key)] = other
        case 5 | 6:
            holder.append(deepcopy(old))
        case _:
            holder[key] = value(random)


def _spoiled_bytes(random, data):
    cut = random.randrange(len(data) + 1)
    lines = data.splitlines(keepends=True) or [b""]
    match random.randrange(8):
        case 0:
            return data[:cut]
        case 1:
            return data.decode(errors="replace").encode("utf-16")
        case 2:
            return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
        case 3:
            lines.insert(random.randrange(len(lines)), random.choice(lines))  # a key, twice
            return b"".join(lines)
    return data[:cut] + random.choice(BYTES) + data[cut + random.randrange(2) :]


def _spelled(path, content):
    if isinstance(content, str):
        spelling = content
    elif path.endswith(".md"):
        head = f"---\n{_yaml(content['head'])}---\n" if "head" in content else ""
        spelling = f"{head}{content.get('body', '')}"
    elif path.endswith(".yaml"):
        spelling = _yaml(content)
    elif path.endswith(".jsonl"):
        spelling = "".join(f"{json.dumps(line)}\n" for line in content)
    elif path.endswith((".toml", ".lock")):
        spelling = _toml_document(content)
    else:
        spelling = json.dumps(content, indent=1)
    return spelling.encode(errors="surrogatepass")


def _yaml(data):
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True)


def _toml_document(data):
    tables = {key: each for key, each in data.items() if isinstance(each, dict)}
    lines = [_toml_pair(key, each) for key, each in data.items() if key not in tables]
    for name, table in tables.items():
        lines += [f"[{_toml(name)}]", *(_toml_pair(*pair) for pair in table.items())]
    return "".join(f"{line}\n" for line in lines)


def _toml_pair(key, data):
    return f"{_toml(key)} = {_toml(data)}"


def _toml(data):
    if isinstance(data, dict):
        return "{" + ", ".join(_toml_pair(*pair) for pair in data.items()) + "}"
    if isinstance(data, list):
        return f"[{', '.join(map(_toml, data))}]"
    return "2026-01-01" if data is None else json.dumps(data, ensure_ascii=False)
