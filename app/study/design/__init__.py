"""What an organiser asks for, the study that is made of it, and what that can show."""
