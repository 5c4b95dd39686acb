"""What a betting system does, over many sessions."""
