"""The half of the Python plugin that is written in Python. It is embedded at build time and never read from disk."""

from typing import Any

# What embed.py prepared. The bootstrap, which stands in for this file at run time, supplies it.
RESOURCES: dict[str, Any] = {}
