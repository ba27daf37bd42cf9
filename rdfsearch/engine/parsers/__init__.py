"""Files to statements, with a report of what was repaired or skipped."""
