"""Many pages: the files that hold them, workers, the cluster and the journal of a run."""
