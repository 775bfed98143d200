"""Rating a pool of headings whose sources the participant cannot tell apart."""
