"""What a tree lets one do to a sentence's text: cut it into chunks, or edit it by phrase."""
