"""Long jobs: threads, executors, checkpoints and standard errors."""
