"""Without this file, pytest would keep the fixtures of package scope until the whole run ends."""
