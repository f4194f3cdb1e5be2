"""Reported text or cells to claims, claims to verdicts, and verdicts to explanations."""
