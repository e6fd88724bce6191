"""Keeps finished records beside the output file, so that an interrupted run can go on."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import Self

from filelock import FileLock, Timeout

from ..data.texts import Item
from ..errors import FewshotError
from .records import Record

DIGEST_LENGTH = 32


class Journal:
    """Each line is a digest of the model and of one input record, then that record's result.

    A line counts only while its digest matches, so an edited input or another model is tagged
    anew, and a line that a kill cut short is dropped.
    """

    def __init__(self, output: Path, model: bytes) -> None:
        self.output = output
        self.path = output.with_name(f".{output.name}.partial")
        self.model = hashlib.blake2b(model, digest_size=DIGEST_LENGTH // 2)
        self.lock = FileLock(f"{self.path}.lock", blocking=False)
        self.resumed = 0

    def __enter__(self) -> Self:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.lock.acquire()
        except Timeout:
            raise FewshotError(f"Another run is writing {self.output}.") from None
        self.file = self.path.open("a+b")
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.file.close()
        if kind is None or not self.path.stat().st_size:
            self.path.unlink()
        self.lock.release()
        Path(self.lock.lock_file).unlink(missing_ok=True)

    def skip_finished(self, items: Iterable[Item]) -> Iterator[Item]:
        """Return the items from the first that the journal does not hold."""
        items, kept = iter(items), 0
        self.file.seek(0)
        for item in items:
            line = self.file.readline()
            if not (line.startswith(self._digest(item)) and line.endswith(b"\n")):
                items = chain([item], items)
                break
            kept += len(line)
            self.resumed += 1
        self.file.truncate(kept)
        return items

    def append(self, results: Iterable[tuple[Item, Record]]) -> None:
        for item, record in results:
            self.file.write(self._digest(item) + json.dumps(record).encode() + b"\n")
        self.file.flush()

    def __iter__(self) -> Iterator[Record]:
        self.file.seek(0)
        return (json.loads(line[DIGEST_LENGTH:]) for line in self.file)

    def _digest(self, item: Item) -> bytes:
        digest = self.model.copy()
        digest.update(json.dumps([item.text, item.fields]).encode())
        return digest.hexdigest().encode()
