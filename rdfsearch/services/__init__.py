"""What views, API calls, commands and jobs do to datasets. A service changes rows and queues jobs."""
