"""The rules, in the words of their declarations."""

from itertools import groupby
from textwrap import fill

from onrecord.rules.catalogue import all_rules
from onrecord.rules.registry import Rule


def explanation(rule: Rule) -> str:
    return f"{rule.name} ({rule.severity})\n\n{fill(rule.reason, 90)}\n\n{fill(f'Fix: {rule.fix}', 90)}"


def rule_reference() -> str:
    lines = [
        "# Rules",
        "",
        "Generated from the rules by `make generated`. `onrecord explain RULE` prints one.",
    ]
    for topic, rules in groupby(all_rules(), key=lambda rule: rule.topic):
        lines += ["", f"## {topic.capitalize()}", "", "| rule | why | fix |", "|---|---|---|"]
        for rule in rules:
            name = f"`{rule.name}`" + (" (warning)" if rule.severity == "warning" else "")
            lines.append(
                f"| {' | '.join(cell.replace('|', '&#124;') for cell in (name, rule.reason, rule.fix))} |"
            )
    return "\n".join(lines) + "\n"
