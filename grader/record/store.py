"""The content of the record's files. Each is kept once, under its digest."""

import secrets
from collections.abc import Collection, Mapping

from grader.basics.digests import digest_of_bytes
from grader.basics.errors import CourseError
from grader.course.folder import Course


class Store:
    def __init__(self, course: Course, *, is_writable: bool) -> None:
        self.folder, self.is_writable = course.downloaded("_stored"), is_writable
        self._unwritten: dict[str, bytes] = {}

    def put(self, files: Mapping[str, bytes]) -> dict[str, str]:
        """Returns each file's digest. Unless the store is writable, they are kept in memory."""
        return {name: self._put(content) for name, content in files.items()}

    def get(self, digests: Mapping[str, str]) -> dict[str, bytes]:
        return {name: self._get(name, digest) for name, digest in digests.items()}

    def keep_only(self, digests: Collection[str]) -> None:
        for path in self.folder.glob("*"):
            if path.name not in digests:
                path.unlink()

    def _put(self, content: bytes) -> str:
        path = self.folder / (digest := digest_of_bytes(content))
        if path.exists():
            return digest
        if not self.is_writable:
            self._unwritten[digest] = content
            return digest
        self.folder.mkdir(parents=True, exist_ok=True)
        # Two threads may be storing the same content.
        unfinished = path.with_name(f".{secrets.token_hex(8)}")
        try:
            unfinished.write_bytes(content)
            unfinished.replace(path)
        except OSError:
            unfinished.unlink(missing_ok=True)
            raise
        return digest

    def _get(self, name: str, digest: str) -> bytes:
        if digest in self._unwritten:
            return self._unwritten[digest]
        path = self.folder / digest
        if path.exists() and digest_of_bytes(content := path.read_bytes()) == digest:
            return content
        raise CourseError(
            f"The stored copy of {name} is missing or damaged: {path}. Restore downloaded/ from "
            "your backup. Without one, delete that file, and release or collect once more."
        )
