"""Pure functions over text. Nothing here knows about files, git or the diary's layout."""
