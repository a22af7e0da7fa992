"""What existing senders post, as notifications. Each module reads one form."""
