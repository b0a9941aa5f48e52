"""The book loop: brief, draft, escalate, commit."""
