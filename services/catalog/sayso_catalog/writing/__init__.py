"""How any change is drafted, checked, stored and published, and how the topic is mended."""
