"""The scores of a simulation: columns of simulation_scores, with their names for people.

A score listed here gets its rows in the AUC table, and --score accepts it.
"""

SCORES = {
    "gd_mean": "mean GD",
    "gd_final": "final GD",
    "gd_max": "highest GD",
    "write_error_rate": "write error rate",
    "omission_rate": "omission rate",
    "gd_or_omission": "GD or omission",
    "total_drift": "total drift",
}
