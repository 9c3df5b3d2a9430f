"""Letting a DataLoader's workers hand over tensors, where no socket can be opened."""

import os
from multiprocessing import resource_sharer


class CopiedFile:
    """Stands in for a descriptor of shared memory on its way to another process."""

    def __init__(self, descriptor: int) -> None:
        self._content = os.pread(descriptor, os.fstat(descriptor).st_size, 0)

    def detach(self) -> int:
        descriptor = os.memfd_create("copy")
        os.write(descriptor, self._content)
        return descriptor


def copy_in_place_of_connecting() -> None:
    """multiprocessing would send the descriptor itself, through a Unix socket."""
    CopiedFile.__module__, CopiedFile.__qualname__ = resource_sharer.__name__, "DupFd"
    vars(resource_sharer)["DupFd"] = CopiedFile
