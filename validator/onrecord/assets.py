"""Where the schemas, templates, briefs and workflows are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ASSETS = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
BUNDLED = ("schemas", "site", "briefs", "demo", "requirements.lock", ".github", "LICENSE")
"""What the wheel carries, as pyproject.toml lists it."""
INSTALL = "python3 -m venv .venv && . .venv/bin/activate && pip install -r .github/validator.txt"
"""In a clone of any ledger, this installs the version that judges it."""
