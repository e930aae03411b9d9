"""Earlier versions of the diary's files, kept where no checkout or clean reaches them."""
