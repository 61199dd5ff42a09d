"""From readings to how fast the ground really moves, with its uncertainty."""
