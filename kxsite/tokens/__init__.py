"""API tokens, with which a script acts as a curator or an editor."""
