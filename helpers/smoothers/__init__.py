"""The smoothing spline and loess: each an estimator, over a smoother, over its inner loops."""
