"""What happens between a key and a write: dialogs, previews and the ways out of a refusal."""
