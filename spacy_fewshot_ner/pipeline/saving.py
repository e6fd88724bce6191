"""A component's files.

    COMPONENT/task.safetensors          the labels and task weights; absent before `adapt`
    fewshot_encoders/KEY.safetensors    a backbone, once for all the components that use it

`fewshot_encoders` lies in the pipeline's folder or, for a component saved alone, in its own.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import srsly

from ..errors import FewshotError
from ..files import write_bytes
from ..runtime.backbone import Backbone
from ..runtime.task import Task

TASK_FILE = "task.safetensors"
UNADAPTED = "unadapted"
BACKBONES = "fewshot_encoders"


class Adapted(NamedTuple):
    """All of an adapted component's state."""

    backbone: Backbone
    task: Task


def to_disk(state: Adapted | None, path: Path, in_pipeline: bool) -> None:
    folder = (path.parent if in_pipeline else path) / BACKBONES
    path.mkdir(parents=True, exist_ok=True)
    if state is None:
        # Git and wheels drop an empty folder, and spaCy then fails to load the pipeline.
        (path / UNADAPTED).touch()
        (path / TASK_FILE).unlink(missing_ok=True)
    else:
        state.backbone.store(folder / f"{state.backbone.key}.safetensors")
        write_bytes(path / TASK_FILE, state.task.to_bytes())
        (path / UNADAPTED).unlink(missing_ok=True)
    tasks = path.parent.glob(f"*/{TASK_FILE}") if in_pipeline else path.glob(TASK_FILE)
    with suppress(FewshotError):  # A task that cannot be read may need any of them.
        needed = {Task.read(file.read_bytes()).backbone for file in tasks}
        for file in folder.glob("*.safetensors"):
            if file.stem not in needed:
                file.unlink()


def from_disk(path: Path) -> Adapted | None:
    if (path / UNADAPTED).exists():
        return None
    task = Task.read(path / TASK_FILE)
    own, shared = (x / BACKBONES / f"{task.backbone}.safetensors" for x in (path, path.parent))
    return Adapted(Backbone.read(own if own.exists() else shared), task)


def to_bytes(state: Adapted | None) -> bytes:
    return srsly.msgpack_dumps([part.to_bytes() for part in state or ()])


def from_bytes(data: bytes) -> Adapted | None:
    try:
        parts = srsly.msgpack_loads(data)
        if parts == []:
            return None
        backbone, task = map(bytes, parts)
    except (ValueError, TypeError) as error:
        raise FewshotError("These bytes are cut short, or not from `to_bytes`.") from error
    return Adapted(Backbone.read(backbone), Task.read(task))
