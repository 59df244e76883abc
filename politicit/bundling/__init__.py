"""From a configuration and a data folder to audited bundles, and their rehearsal."""
