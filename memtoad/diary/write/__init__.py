"""From a batch to new diary text. `save` is the one way in."""
