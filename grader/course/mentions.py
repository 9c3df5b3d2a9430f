"""Which of an assignment's files a piece of code or prose names."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from grader.basics.entries import folders_around

IMPORTING = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +[\w.]+ +import *\([^)]*\)|(?:from +[\w.]+ +)?import [^\n#;]*)"
    r"|^[ \t]*%run .*|(?:import_module|__import__)\([^)]*\)",
    re.MULTILINE,
)
PATH_LIKE = re.compile(r"(?:[\w./*-]|\{[^{}\n]{0,40}\}|%\d*[ds])+")
GAP = re.compile(r"\*+|\{[^{}]*\}|%\d*[ds]")
# Without an ending or a folder, `a*b` is far more likely a product than a pattern.
HAS_ENDING_OR_FOLDER = re.compile(r"\.[A-Za-z]\w*$|\w/")
ONLY_AN_ENDING = re.compile(r"[*/]+\.\w+")
QUOTED_NAME = re.compile(r"""(["'])(\w+)\1""")


def named_outright(text: str, files: Collection[str], *, by_ending: bool = True) -> set[str]:
    """By path or base name, by a pattern such as `case{n}.txt`, or as a module.

    `by_ending` admits a pattern such as `*.csv`, which says nothing but the kind of file.
    """
    modules = set(re.findall(r"\w+", " ".join(IMPORTING.findall(text))))
    modules |= {name for _, name in QUOTED_NAME.findall(text)}
    words = {GAP.sub("*", word.rstrip(".")).removeprefix("./") for word in PATH_LIKE.findall(text)}
    patterns = {word for word in words if "*" in word and HAS_ENDING_OR_FOLDER.search(word)}
    patterns = {word for word in patterns if by_ending or not ONLY_AN_ENDING.fullmatch(word)}

    def is_named(path: PurePosixPath) -> bool:
        module = path.parent.name if path.stem == "__init__" else path.stem
        return (
            _is_in(text, path)
            or (path.suffix == ".py" and module in modules)
            or any(fnmatchcase(n, pattern) for pattern in patterns for n in (str(path), path.name))
        )

    return {name for name in files if is_named(PurePosixPath(name))}


def named_by_folder(text: str, files: Collection[str], outright: Collection[str]) -> set[str]:
    """Text that picks single files out of a folder does not name the rest of it."""
    whole = {
        folder
        for folder in folders_around(files) - folders_around(outright)
        if folder in text and re.search(_as_a_folder(re.escape(folder)), text)
    }
    return {name for name in files if not whole.isdisjoint(folders_around([name]))}


def named_in(text: str, files: Collection[str], *, by_ending: bool = True) -> set[str]:
    outright = named_outright(text, files, by_ending=by_ending)
    return outright | named_by_folder(text, files, outright)


def _is_in(text: str, path: PurePosixPath) -> bool:
    """`train/1.png` does not name test/1.png, and a name with no ending has to be in quotes."""
    if path.name not in text:
        return False
    for found in re.finditer(rf"([\w.-]+/)?(?<![\w.-]){re.escape(path.name)}(?![\w-]|\.\w)", text):
        if found[1] in (None, "./"):
            before, after = text[: found.start()][-2:], text[found.end() :][:1]
            is_quoted = after in ("'", '"', "`") and before[-1:] == after and before[:1] != "["
            if path.suffix or found[1] or is_quoted:
                return True
        elif found[1] == f"{path.parent.name}/" or not path.parent.name:
            return True
    return False


def _as_a_folder(name: str) -> str:
    """In quotes, unless it is a dictionary's key, or with a slash after it."""
    return rf"""(?<!\[)["'`](\./)?{name}["'`](?!:)|(?<![\w.-]){name}/(?![\w-])"""
