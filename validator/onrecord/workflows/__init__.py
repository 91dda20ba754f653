"""What the workflows do on GitHub, and the settings that they need there. Their YAML only calls these."""
