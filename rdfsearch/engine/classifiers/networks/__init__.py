"""The seven classifiers of Dobbins and Fergus (2015), as scikit-learn estimators; `registry` lists them.

Nothing is imported here, so that a web process can use `weights` without loading scikit-learn.
"""
