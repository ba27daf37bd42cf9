"""Paper 2's evaluation: `trials.plan`, `trials.run` for each trial in any process, then `report.Report.of`."""
