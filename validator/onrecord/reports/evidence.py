"""The state of sources, and the weight of evidence, as text."""

from onrecord.records.fields import Data
from onrecord.records.wording import one_line, plural
from onrecord.reports.safety import in_markdown
from onrecord.reports.summary import fitted


def _state(result: Data) -> str:
    state = f"{result['url']}: {result['state']}" + (f" ({result['detail']})" if result["detail"] else "")
    return state + (f"; archived copy {_state(result['archive'])}" if result.get("archive") else "")


def rechecks(results: list[Data]) -> str:
    return "\n".join(f"{each['id']}  {one_line(_state(each))}" for each in results) or "No sources to check."


def rechecks_summary(results: list[Data]) -> str:
    items = [f"<p><code>{each['id']}</code> {in_markdown(_state(each))}</p>" for each in results]
    return fitted(
        ["### Are the quotes on their pages?", "This is advice, and never fails the check.", *items]
    )


def _figure(row: Data) -> str:
    return f"{row['base']:.2f} ({row['low']:.2f} to {row['high']:.2f})"


def weighing(payload: Data) -> str:
    lines = []
    for number, row in enumerate(payload["criteria"], start=1):
        lines.append(f"Criterion {number}: {one_line(row['text'])}")
        if row["base"] is None:
            lines.append("  no evidence")
            continue
        voices = (
            f"{row['for']:g} for, {row['against']:g} against, from {plural(len(row['sources']), 'source')}"
        )
        quality = f"independence {row['mean_independence']:.2f}, {row['share_checked']:.0%} of quotes checked"
        lines.append(f"  {_figure(row)}: {voices}; {quality}")
    if not payload["overall"]:
        return "\n".join(
            [*lines, "\nNo evidence is attached. `onrecord source add URL --bet BET` attaches some."]
        )
    weakest = f"criterion {payload['weakest']}, at {_figure(payload['criteria'][payload['weakest'] - 1])}"
    lines.append(f"\nOverall {_figure(payload['overall'])}. All must hold, and the weakest is {weakest}.")
    lines += [f"Nothing is known of criterion {number}." for number in payload["without_evidence"]]
    return "\n".join([*lines, "This counts sources. It is not a probability, and resolves nothing."])
