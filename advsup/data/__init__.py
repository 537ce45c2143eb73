"""Files and named data sets in; labelled examples with stable ids out."""
