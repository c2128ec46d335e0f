"""Reading, editing and exporting a document."""
