"""The way from records to the diary, the same for every store. `transfer` runs the steps."""
