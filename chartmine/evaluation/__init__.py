"""Exams, running models on them, scoring their responses, and reports."""
