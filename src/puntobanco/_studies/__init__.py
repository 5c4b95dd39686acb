"""Questions answered with the engine: odds, simulation, counting, systems, audits."""
