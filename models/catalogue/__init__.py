"""One function for each bundled model. Metres, +Y up, facing +X, so +Z is to its right."""
