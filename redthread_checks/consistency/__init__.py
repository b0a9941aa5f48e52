"""A copy-editor's pass. The book is held against itself, and against no house style."""
