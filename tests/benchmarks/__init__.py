"""`make bench`: the gated run on sayso and its peers, in one sitting. docs/performance.md has the method."""
