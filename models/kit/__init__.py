"""Shapes, materials and a glTF writer: what the models in the catalogue are made with."""
