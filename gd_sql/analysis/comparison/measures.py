"""The measures that the leaderboard and comparisons share."""

# 1 where a higher value is better, and -1 where a lower one is.
DIRECTIONS = {"success_rate": 1, "gd_mean": -1, "omission_rate": -1, "total_drift": -1}
MEASURE_NAMES = {
    "success_rate": "success",
    "gd_mean": "GD",
    "omission_rate": "the omission rate",
    "total_drift": "total drift",
}
