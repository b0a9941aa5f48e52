"""Parts, chapters and scenes, found from the whole book."""
