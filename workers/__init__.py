"""RQ jobs, the sweeper behind them, and the loop that feeds projections."""
