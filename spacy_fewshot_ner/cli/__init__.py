"""The `fewshot-ner` command. Each subcommand imports what it needs when it runs."""

import sys
import warnings
from typing import Any

import typer

from ..errors import FewshotError
from .models import build, download, train
from .review import evaluate, suggest
from .tag import tag

app = typer.Typer(
    name="fewshot-ner",
    help="Named entity recognition from a few examples of each type.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (tag, evaluate, suggest, build, download):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(train)


def main() -> None:
    """Run the command. A user's mistake gets a message, and no traceback."""

    def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
        print(f"Warning: {message}", file=sys.stderr)

    warnings.showwarning = show_warning
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="fewshot-ner")
    except (FewshotError, OSError) as error:
        sys.exit(f"Error: {error}")
