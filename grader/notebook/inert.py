"""Students' Markdown, made safe for the formgrader, which renders it without any cleaning.

An invisible character breaks up whatever would become a tag, a link or a command. The text then
reads just as it was typed, and emphasis, lists, tables and formulas still work.
"""

import re
from collections.abc import Collection

JOINER = "\u2060"
# The start of a tag or of a character entity, or the colon of an address.
OPENER = re.compile(r"<(?=[A-Za-z/!?])|&(?=#?\w+;)|:(?=//)")
LINK = re.compile(r"(?P<picture>!\[[\w .-]{0,200}\]\(attachment:(?P<name>[\w.-]+)\))|\](?=[(:])")
# The formgrader writes a student's id into its pages as it is.
LOOKALIKES = str.maketrans('<"\\', "＜＂＼")
ACTIVE_MATHS = re.compile(r"\\(?=href|style|class|cssId|require|mmlToken|unicode|bbox|data)")


def inert(markdown: str, attachments: Collection[str]) -> str:
    def unlinked(found: re.Match[str]) -> str:
        if found["name"] in attachments:
            return found["picture"]
        return found[0].replace("]", f"]{JOINER}")

    return without_active_maths(LINK.sub(unlinked, OPENER.sub(rf"\g<0>{JOINER}", markdown)))


def without_active_maths(text: str) -> str:
    return ACTIVE_MATHS.sub(lambda _: f"\\{JOINER}", text)
