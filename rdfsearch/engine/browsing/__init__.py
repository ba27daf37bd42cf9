"""Exact filters, with counts that narrow, and the order of what they leave."""
