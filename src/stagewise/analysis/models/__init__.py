"""The statistical models. Each returns the same shape: tidy tables and findings.

They say `import scipy`, which loads a part only when it is used. The workers that lay out pages
import these modules too, and use none.
"""
