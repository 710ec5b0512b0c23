"""Source that runs once for each script, and is compiled like the script's own helpers."""
