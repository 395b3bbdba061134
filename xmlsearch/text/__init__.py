"""What a word is. Documents, queries and marks all go through this one tokenizer."""
