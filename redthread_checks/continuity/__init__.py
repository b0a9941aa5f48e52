"""Contradictions that code can prove. Every finding gives both passages."""
