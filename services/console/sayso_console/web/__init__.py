"""What every page needs: cookies, forms, templates and safe text."""
