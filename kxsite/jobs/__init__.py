"""Background work. The Job row is what counts; a Celery message carries only its id."""
