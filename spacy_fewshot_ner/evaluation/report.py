"""An evaluation as a table, as JSON and as a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..data.examples import LabelledText
from ..pages import entities_html, render
from .mistakes import confusions, mistakes
from .protocols import CurvePoint, Evaluation
from .scores import Tally, by_label, f1_interval, overall
from .suspects import Suspect

FEW_MENTIONS = 30
CLEAR_GAIN = 2.0
MOST_SHOWN = 200


class Report:
    def __init__(
        self, evaluation: Evaluation, support: Sequence[LabelledText], suspects: Sequence[Suspect]
    ) -> None:
        self.method, self.outcomes, self.curve = evaluation
        self.suspects = suspects
        self.overall = overall(self.outcomes)
        self.labels = by_label(self.outcomes)
        self.interval = f1_interval(self.outcomes)
        self.mistakes = [mistakes(outcome) for outcome in self.outcomes]
        self.confusions = confusions(x for own in self.mistakes for x in own).most_common()
        self.notes = list(self._notes(support))

    def _notes(self, support: Sequence[LabelledText]) -> Iterator[str]:
        if self.overall.gold < FEW_MENTIONS:
            yield f"With only {self.overall.gold} mentions to score, these figures are rough."
        if all(outcome.example.mentions for outcome in self.outcomes):
            yield "Every scored text has an entity. Where many have none, precision will be lower."
        counts = Counter(label for x in support for label in {m.label for m in x.mentions})
        if support and (unknown := [label for label in self.labels if not counts[label]]):
            yield f"The support set has no example of {', '.join(unknown)}."
        if single := [label for label in self.labels if counts[label] == 1]:
            yield f"Only one example has {', '.join(single)}: add more."

    def verdict(self) -> str:
        """Answer "will more examples help?" from the gain since about half of the examples."""
        if len(self.curve) < 2:
            return "There are too few examples to draw a curve. More will help."
        last = self.curve[-1]
        half = min(self.curve[:-1], key=lambda point: abs(point.examples - last.examples / 2))
        change = (
            f"F1 went from {half.f1:.1f} with {half.examples:.0f} "
            f"to {last.f1:.1f} with {last.examples:.0f} examples."
        )
        if last.f1 - half.f1 >= CLEAR_GAIN:
            return f"Yes: the curve is still rising. {change}"
        if self.overall.gold < FEW_MENTIONS:
            return f"Probably, but there are too few mentions to tell. {change}"
        return f"Only a little: the curve is level. {change} Add examples like the mistakes."

    def lines(self) -> Iterator[str]:
        width = max(map(len, [*self.labels, "overall"]))
        yield f"{self.method}.\n"
        yield f"{'':{width}}  precision  recall      F1  mentions"
        for label, x in [*self.labels.items(), ("overall", self.overall)]:
            yield f"{label:{width}}  {x.precision:9.1f}  {x.recall:6.1f}  {x.f1:6.1f}  {x.gold:8}"
        yield "\nThe 95% interval of the overall F1 is {:.1f} to {:.1f}.".format(*self.interval)
        yield from self.notes
        if self.curve:
            yield f"Will more examples help? {self.verdict()}"
        if self.suspects:
            yield "\nSupport lines to check:"
            yield from (f"  {origin}: {reason}" for origin, reason in self.suspects[:MOST_SHOWN])
            if len(self.suspects) > MOST_SHOWN:
                yield f"  and {len(self.suspects) - MOST_SHOWN:,} more, which --json lists."

    def as_json(self) -> dict[str, Any]:
        def described(x: Tally) -> dict[str, float]:
            return {"precision": x.precision, "recall": x.recall, "f1": x.f1, "mentions": x.gold}

        return {
            "method": self.method,
            **described(self.overall),
            "f1_interval": self.interval,
            "labels": {label: described(tally) for label, tally in self.labels.items()},
            "confusions": [{"gold": g, "found": f, "count": n} for (g, f), n in self.confusions],
            "curve": [point._asdict() for point in self.curve],
            "suspects": [suspect._asdict() for suspect in self.suspects],
            "notes": self.notes,
        }

    def as_html(self) -> str:
        labels = list(self.labels)
        wrong = [pair for pair in zip(self.outcomes, self.mistakes, strict=True) if pair[1]]
        shown = [
            {
                "origin": example.origin,
                "kinds": ", ".join(dict.fromkeys(mistake.kind for mistake in own)),
                "gold": entities_html(example.text, example.mentions, labels),
                "found": entities_html(example.text, sorted(found), labels),
            }
            for (example, found), own in wrong[:MOST_SHOWN]
        ]
        kinds = Counter(mistake.kind for own in self.mistakes for mistake in own).most_common()
        values = {"shown": shown, "wrong": len(wrong), "kinds": kinds, "plot": _plot(self.curve)}
        return "".join(render("report.html", report=self, **values))


def _plot(curve: Sequence[CurvePoint]) -> list[tuple[float, float, CurvePoint]]:
    """Place each point in the page's chart, where F1 runs from y = 220 up to y = 20."""
    return [(50 + 480 * p.examples / curve[-1].examples, 220 - 2 * p.f1, p) for p in curve]
