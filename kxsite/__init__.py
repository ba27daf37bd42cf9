"""The site around the two apps: settings, jobs, files, language and the command line."""
