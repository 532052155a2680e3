"""The promises under crashes, outages and forgeries, on one deployment with a process for each replica."""
