"""The mechanical half of /skill-inventory."""

STATE_FILE = "skill_inventory_state.json"  # in Claude Code's folder for the project
