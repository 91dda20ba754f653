"""All that touches the network: pages, models, GitHub and timestamp authorities."""
