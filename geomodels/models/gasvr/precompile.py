"""Importing this compiles the solver, which an idle worker does ahead of its first search."""

from geomodels.models.gasvr.solver import compiled

compiled()
