"""The rules, in the words of their declarations."""

from textwrap import fill

from onrecord.rules.registry import Rule


def explanation(rule: Rule) -> str:
    return f"{rule.name} ({rule.severity})\n\n{fill(rule.reason, 90)}\n\n{fill(f'Fix: {rule.fix}', 90)}"
