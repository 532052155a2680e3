"""What the catalog service publishes and every process reads: the document's items, their records, and the view."""
