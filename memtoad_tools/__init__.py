"""What stays out of users' repositories: the installed `memtoad` command, and the installer."""
