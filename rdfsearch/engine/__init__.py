"""From files to ranked entities. Nothing here imports Django."""
