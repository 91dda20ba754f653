"""A module for each promise. Every module here is loaded, so a new rule needs no list to be edited."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
