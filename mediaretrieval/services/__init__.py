"""What views, API calls, commands and jobs do to libraries. A service changes rows and queues jobs."""
