"""What a person has typed: from a change to its place on the paper, the disk, and back."""
