"""A regular package, since Django refuses an app that it finds in two checkouts at once."""
