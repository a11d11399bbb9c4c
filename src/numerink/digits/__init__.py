"""Networks that name one digit."""
