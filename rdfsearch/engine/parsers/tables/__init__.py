"""Spreadsheets as statements: a row is a thing, and a column is a predicate."""
