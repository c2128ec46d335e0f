"""Routing: its time beside one model call, and as a script its accuracy: python benchmarks/routing.py [BATCH]..."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Comparison, Timing, empty_home, median, time_call
from routing_examples import Example, examples, repositories, unseen_examples

from repotell import Job, Workspace
from repotell.engine.chat.library import PromptLibrary
from repotell.engine.prompts.names import names_of
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import THRESHOLD, Route
from repotell.engine.routing.second_opinion import second_opinion


def comparisons(clone: Path) -> Iterator[Comparison]:
    """The peer is routing's own model call, made to REPOTELL_BENCHMARK_MODEL or else the model in the settings."""
    with empty_home(), Workspace(clone, os.environ.get("REPOTELL_BENCHMARK_MODEL") or ...) as with_model:
        job = Job()
        reading = Reading("sort out the thing from before", names_of(with_model.repository), job)
        likely = ("question", "task", "handover")
        call = time_call(
            lambda: with_model.perform(
                lambda _, writer, job: second_opinion(reading, writer, job, likely, lambda name: Route(kind=name)),
                job,
            )
        )
        if any("without the model" in warning for warning in job.warnings):
            return
        with Workspace(clone, model=None) as workspace:
            prompts = [prompt.text for prompt in PromptLibrary().list(workspace)]
            prompts += [example.prompt for example in examples()][::20]
            for prompt in prompts:
                workspace.classify(prompt)
            each = [median(lambda p=prompt: time_call(lambda: workspace.classify(p))).seconds for prompt in prompts]
    yield Comparison("route a prompt, mean", Timing(sum(each) / len(each)), "one model call", call, 0.01)
    yield Comparison("route a prompt, slowest", Timing(max(each)), "one model call", call, 0.01)


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def report(batches: Sequence[str], *, as_json: bool) -> None:
    """For each unseen batch; the errors of those that are named are listed."""
    routed: dict[str, list[tuple[Example, Route]]] = defaultdict(list)
    with repositories() as workspaces:
        for example in unseen_examples():
            if not batches or example.voice in batches:
                routed[example.voice].append((example, workspaces[example.repository].classify(example.prompt)))
    for batch, pairs in routed.items():
        above = [example.is_met_by(route) for example, route in pairs if route.confidence >= THRESHOLD]
        below = [example.is_met_by(route) for example, route in pairs if route.confidence < THRESHOLD]
        if as_json:
            print(json.dumps({batch: {"prompts": len(pairs), "right": sum(above + below), "settled": len(above)}}))
            continue
        print(
            f"{batch}: wholly right {_share(above + below)}; settled {len(above) / len(pairs):.1%}; "
            f"right when settled {_share(above)}, and when not {_share(below)}"
        )
        for example, route in pairs:
            if batches and not example.is_met_by(route):
                print(f"  {example.prompt!r} is {example.name} {example.label}, not {route.summary}")


if __name__ == "__main__":
    report([name for name in sys.argv[1:] if name != "--json"], as_json="--json" in sys.argv)
