"""Hands-free: finds the moments worth judging in a stream of frames, and what the players should hear of them."""
