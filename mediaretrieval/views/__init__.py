"""The pages of libraries."""
