"""Asking people about plans and calls, and recording their answer."""
