"""What `onrecord --help` shows first."""

from click.testing import CliRunner

from onrecord.cli import JOBS, main


def test_help_lists_each_command_once_under_its_job_with_the_everyday_ones_first():
    text = CliRunner().invoke(main, ["--help"]).output
    listed = [
        line.split()[0]
        for line in text.partition("Every day:")[2].splitlines()
        if line[2:3].islower() and line[0] == " "
    ]
    assert listed[:2] == ["new", "forecast"] and listed == main.list_commands(None)
    assert all(f"\n{job}:\n" in text for job in JOBS)
