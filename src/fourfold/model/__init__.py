"""Counts to statistics, on exact fractions. No files and no Qt."""
