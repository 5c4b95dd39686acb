"""Shoes, and the rounds that they deal."""
