"""The document: immutable studies, pure edits, their results, and the saved file."""
