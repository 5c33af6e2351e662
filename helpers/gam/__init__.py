"""Generalized additive models. Read in this order: terms, effects, backfitting, estimators."""
