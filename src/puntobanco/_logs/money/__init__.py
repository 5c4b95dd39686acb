"""What a log's money should be. Inference fits conventions with this, and the audit checks."""
