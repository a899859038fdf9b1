"""The sequential selectors. They score subsets by the user's own estimator, and the tandem program searches."""

from tandem.selection.sequential.selector import SequentialFeatureSelector

__all__ = ["SequentialFeatureSelector"]
