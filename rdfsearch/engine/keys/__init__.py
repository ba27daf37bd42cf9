"""Identification keys in the formats that taxonomists exchange, and the sheets and pictures that go with them."""
