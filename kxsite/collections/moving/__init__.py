"""Moving one collection whole. Its export is a backup of a site that holds nothing else, and so migrates like one."""
