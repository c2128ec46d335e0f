"""The architecture overview: structure computed from the code, and described by the model."""
