"""Changes to a document by its own headings and entries, whatever its kind. None of them needs a model."""
