"""One description of a review's results, rendered as text, JSON, HTML, PDF and xlsx."""
