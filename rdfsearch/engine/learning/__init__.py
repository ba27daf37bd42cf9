"""Learning from confirmed identifications, and deciding on held-back queries what of it serves."""
