"""Short names that stand for content."""

import hashlib
import json
from collections.abc import Mapping


def digest_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of_data(data: object) -> str:
    return digest_of_bytes(json.dumps(data, sort_keys=True).encode())


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest_of_bytes(content) for name, content in files.items()}


def digest_of_files(files: Mapping[str, bytes]) -> str:
    return digest_of_data(digests(files))
