"""Whatever a user has, as a stream of sentences or of trees: files, tables, records, objects."""
