"""The cases of bench/scale, and the agents and server that they use."""
