"""What the bot says to its commands: in a chat, and in its owner's private console."""
