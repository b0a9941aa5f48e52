"""What is known of a book: its people, its facts, and what a scene needs of them."""
