"""The site around the two apps: settings, jobs, files, language and the command line."""

__version__ = "0.2.0"
