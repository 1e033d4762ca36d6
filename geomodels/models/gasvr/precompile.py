"""Importing this compiles the solver, which an idle worker does ahead of its first search."""

from geomodels import libraries
from geomodels.models.gasvr.solver import compiled

if not libraries.missing("numba"):  # a search then says why it cannot run
    compiled()
