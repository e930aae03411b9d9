"""What a range of commits does to the diary, and which entries bear on its files."""
