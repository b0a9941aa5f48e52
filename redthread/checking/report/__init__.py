"""The findings as one web page, or as comments in a copy for Word."""
