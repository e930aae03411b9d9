"""What the readers share: opening files, and taking JSON and markdown apart."""
