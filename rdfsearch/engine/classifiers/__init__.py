"""Models that say which entity a description is of, one file each, behind `Classifier`."""
