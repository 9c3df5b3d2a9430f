"""Telling groups' folders from students' in Moodle's download.

Both have a name and a number. A group's number can equal a participant's, so only the name tells.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from grader.basics.errors import CourseError
from grader.lms.moodle import Worksheet
from grader.lms.table import folded, tidy

NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/*?]""")


@dataclass(frozen=True)
class GroupColumn:
    by_number: dict[str, str]
    """Each participant's group."""
    by_folder: dict[str, str]
    """The group for each name of a folder that has one."""


def group_column(worksheet: Worksheet, folders: Collection[str]) -> GroupColumn | None:
    """The column that names most of these folders. If none does, the folders are students'."""
    for column in worksheet.group_columns():
        by_number = {person.number: tidy(person.row[column]) for person in worksheet.people}
        fitting = _fitting_groups(set(by_number.values()) - {""}, folders)
        if 2 * len(fitting) <= len(set(folders)):
            continue
        for folder, groups in fitting.items():
            if len(groups) > 1:
                raise alike_names(folder)
        return GroupColumn(by_number, {folder: min(groups) for folder, groups in fitting.items()})
    return None


def require_students_folders(worksheet: Worksheet, folders: Mapping[str, str]) -> None:
    """`folders` has their names by number. Otherwise a group's work would go to a stranger."""
    people = [p for p in worksheet.people if p.number in folders and p.name and "?" not in p.name]
    others = [p for p in people if not _is_among(folders[p.number], worksheet.names_of(p))]
    if 2 * len(others) > len(people):
        number = others[0].number
        raise CourseError(
            f"The folder of {folders[number]} has the number {number}, but that is "
            f"{others[0].name} in {worksheet.table.file}. If groups handed in, "
            "give a worksheet that has the column Group and is as new as the download. If not, is "
            "it another assignment's file?"
        )


def alike_names(name: str) -> CourseError:
    return CourseError(
        f"Several groups are called {name} in the download, so their work cannot be told apart. "
        "Give them names that differ in a letter or digit, and then download everything again."
    )


def _fitting_groups(groups: Collection[str], folders: Collection[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    spellings: list[Callable[[str], str]] = [folded, _as_file_name]  # the closer fit comes last
    for spelling in spellings:
        by_key = defaultdict(set)
        for group in groups:
            for shown in (group, html.escape(group, quote=False)):
                by_key[spelling(shown)].add(group)
        found |= {f: by_key[key] for f in folders if (key := spelling(f)) and key in by_key}
    return found


def _as_file_name(name: str) -> str:
    return tidy(NOT_IN_FILE_NAMES.sub("", name).replace("_", " "))


def _is_among(folder: str, names: Collection[str]) -> bool:
    """One word is enough, since names change and some sites put more into a folder's name."""
    words = {folded(word) for name in names for word in name.split()} - {""}
    is_within = any(word in folded(folder) for word in words if len(word) > 2 or not word.isascii())
    return is_within or not words.isdisjoint(map(folded, folder.split()))
